"""Tests the kernel with Jupyter's own clients. It must be registered where they look: .ci/run notebook does that."""

import signal
import subprocess
import sys
import tempfile
import unittest
from typing import Any

import nbformat
from jupyter_client.manager import start_new_kernel
from jupyter_client.session import Session
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

# Seconds, for a test that would otherwise hang.
PATIENCE = 60

Content = dict[str, Any]


def run_notebook(*cells: str) -> list[list[Content]]:
    """Returns the outputs of each cell."""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code in cells])
    with tempfile.TemporaryDirectory() as folder:
        resources = {"metadata": {"path": folder}}
        NotebookClient(notebook, kernel_name="simsh", timeout=PATIENCE, resources=resources).execute()
    nbformat.validate(notebook)
    return [cell.outputs for cell in notebook.cells]


class NotebookTest(unittest.TestCase):
    def test_lesson(self) -> None:
        setup, height, table, figure, replay = run_notebook(
            """local world = sim.world{ gravity = vec(0, -10) }
            local ball = world:body{ pos = vec(0, 20) }
            local log = world:record{ ["<y>"] = function() return ball.y end }""",
            'world:run(1) print("fallen")\nball.y',
            "log",
            "log:plot()",
            'world:animate("fall.html", { duration = 1 });',
        )
        self.assertEqual(setup, [])
        self.assertEqual(height[0]["text"], "fallen\n")
        self.assertEqual(height[1]["data"], {"text/plain": "15"})
        self.assertEqual(height[1]["execution_count"], 2)
        self.assertIn(">&lt;y&gt;</th>", table[0]["data"]["text/html"])
        self.assertTrue(figure[0]["data"]["image/png"].startswith("iVBORw0KGgo"))
        self.assertEqual([output["output_type"] for output in replay], ["display_data"])
        self.assertTrue(replay[0]["data"]["text/html"].startswith("<iframe"))

    def test_error_stops_the_notebook(self) -> None:
        with self.assertRaisesRegex(CellExecutionError, r"In\[1\]:2: no such planet"):
            run_notebook("local function find()\n  error('no such planet')\nend", "find()")

    def test_flood_is_bounded(self) -> None:
        (outputs,) = run_notebook("for i = 1, 1e6 do print(i) end")
        text = "".join(output["text"] for output in outputs)
        self.assertLess(len(text), 600_000)
        self.assertTrue(text.endswith("\n999999\n1000000\n"))


class KernelTest(unittest.TestCase):
    def setUp(self) -> None:
        self.manager, self.client = start_new_kernel(kernel_name="simsh", startup_timeout=PATIENCE)
        self.addCleanup(self.manager.shutdown_kernel, now=True)
        self.addCleanup(self.client.stop_channels)

    def reply_to(self, request: str) -> Content:
        while True:
            reply = self.client.get_shell_msg(timeout=PATIENCE)
            if reply["parent_header"]["msg_id"] == request:
                return dict(reply["content"])

    def value_of(self, expression: str) -> str:
        reply = self.reply_to(self.client.execute("", silent=True, user_expressions={"it": expression}))
        return str(reply["user_expressions"]["it"]["data"]["text/plain"])

    def start_endless_cell(self) -> str:
        request = self.client.execute("kept = 1 print('running') while true do end")
        while self.client.get_iopub_msg(timeout=PATIENCE)["msg_type"] != "stream":
            pass
        return str(request)

    def test_interrupt_by_message_aborts_the_queue(self) -> None:
        endless = self.start_endless_cell()
        queued = self.client.execute("kept = 2")
        self.manager.interrupt_kernel()
        self.assertEqual(self.reply_to(endless)["ename"], "Interrupted")
        self.assertEqual(self.reply_to(queued)["status"], "aborted")
        self.assertEqual(self.value_of("kept"), "1")

    def test_interrupt_by_signal(self) -> None:
        endless = self.start_endless_cell()
        self.manager.signal_kernel(signal.SIGINT)
        self.assertEqual(self.reply_to(endless)["ename"], "Interrupted")

    def test_restart(self) -> None:
        self.start_endless_cell()
        process = self.manager.provisioner.process
        self.manager.restart_kernel()
        self.assertEqual(process.returncode, 0)
        self.client.wait_for_ready(timeout=PATIENCE)
        self.assertEqual(self.value_of("kept"), "nil")
        self.assertEqual(self.reply_to(self.client.execute("1"))["execution_count"], 1)

    def test_editing(self) -> None:
        code = 'print("😀") sim.wor'
        completion = self.reply_to(self.client.complete(code))
        self.assertEqual(code[: completion["cursor_start"]] + completion["matches"][0], code + "ld")
        self.assertIn("gravity", self.reply_to(self.client.inspect("sim.world{"))["data"]["text/plain"])
        self.assertEqual(self.reply_to(self.client.is_complete("if x then"))["status"], "incomplete")

    def test_input(self) -> None:
        request = self.client.execute("name = io.read()", allow_stdin=True)
        self.assertEqual(self.client.get_stdin_msg(timeout=PATIENCE)["msg_type"], "input_request")
        self.client.input("Åsa")
        self.assertEqual(self.reply_to(request)["status"], "ok")
        self.assertEqual(self.value_of("name"), '"Åsa"')

    def test_wrong_signature_is_dropped(self) -> None:
        Session(key=b"guess").send(self.client.shell_channel.socket, "execute_request", {"code": "forged = true"})
        self.assertEqual(self.value_of("forged"), "nil")


class ProcessTest(unittest.TestCase):
    def test_kernel_ends_with_its_parent(self) -> None:
        parent = (
            "import os, jupyter_client.manager as m; kernel = m.start_new_kernel(kernel_name='simsh'); "
            "kernel[0].cleanup_connection_file(); os._exit(0)"
        )
        # The kernel inherits the pipe, so this returns only when both have ended.
        subprocess.run([sys.executable, "-c", parent], stdout=subprocess.PIPE, timeout=PATIENCE, check=True)


if __name__ == "__main__":
    unittest.main()
