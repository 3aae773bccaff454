package engine

import (
	"fmt"
	"runtime"

	"github.com/simsh/simsh/engine/internal/parallel"
)

// MostThreads is the most that a model may use.
const MostThreads = 1024

// Task is work in blocks, for Model.ParallelFor.
type Task = parallel.Task

// Threads is the number of threads that the model may use. At first it is runtime.GOMAXPROCS.
func (m *Model) Threads() int { return m.threadTeam().Size() }

// SetThreads sets Threads, which changes how long a run takes and not one bit of its result.
func (m *Model) SetThreads(threads int) error {
	if threads < 1 || threads > MostThreads {
		return fmt.Errorf("threads must be from 1 to %d, not %d", MostThreads, threads)
	}
	m.team = parallel.NewTeam(threads)
	return nil
}

// ParallelFor does every block of a task on the model's threads, numbered from 0. The blocks must not depend on
// Threads, and must not change the model or call ParallelFor.
func (m *Model) ParallelFor(blocks int, task Task) { m.threadTeam().Run(blocks, task) }

func (m *Model) threadTeam() *parallel.Team {
	if m.team == nil {
		m.team = parallel.NewTeam(runtime.GOMAXPROCS(0))
	}
	return m.team
}
