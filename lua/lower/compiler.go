// Package lower compiles Lua to code that boxes nothing, for a register machine, and that to machine code.
//
// It translates gopher-lua's bytecode a path at a time, when a call first takes that path, so every type is known
// (lazy basic-block versioning: Chevalier-Boisvert and Feeley, 2015). Calls are inlined, and new tables live in
// registers for as long as nothing else can see them. Whatever it does not cover, an error included, it leaves to the
// interpreter, which is why results and messages are the interpreter's. There are two ways of doing that.
//
// A rule, such as a force or a rate, is called by the engine in batches. Its code has no side effect but its draws from the
// random stream, which can be taken back. So it gives up the call, and the interpreter makes that afresh. Upvalues and
// globals are read once a batch, and a batch can be shared among threads. See rule.go.
//
// A script is any other function. Its code takes over from the interpreter where that has often been, and has side effects.
// So it leaves by a side exit, which writes the registers back and has the interpreter go on from the same instruction.
// See script.go and exit.go.
//
// The translator ends a path with a panic, wherever it is. Where it needs a type that only a running call can tell, as in
// [Builder.read], it ends the path with a stub, and rewinds to the start of the bytecode instruction. When a call reaches the stub,
// that instruction is translated again and finds the answer in the state. [Builder.escape] rewinds at once. So the code
// for an instruction may be run several times, and must change the frame, or emit a side effect, only after its last such question.
//
// Some terms: a program is the instructions made of one function, and a path is a run of them that is translated at once.
// A step is Go code among the instructions. A native is the compiled form of a Go function, and emits instructions or steps.
// The slot points to the Lua value that is being read or written. A join is where paths in the same state share their code.
package lower

import (
	"weak"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/lua/internal/asm"
	"github.com/simsh/simsh/lua/internal/vm"
)

// A Native translates a call of a Go function, or the reading of a field, whose object is then the one argument.
type Native func(b *Builder, arguments []Value) []Value

// Options tell a Compiler of the declared interface.
type Options struct {
	// Off leaves everything to the interpreter.
	Off bool
	// Eager compiles everything at once, and Portable makes no machine code. They are for tests.
	Eager, Portable bool
	// MayWarn reports whether the interpreter must see an angle that a function is given.
	MayWarn func(angle float64) bool
	// Natives are by title: "vec.polar", "Vec:len", "Body.pos". What has none is called with boxed values if it is pure.
	Natives map[string]Native
	// Box makes a vec, and Unbox takes the Go value of a userdata for one.
	Box   func(Vector) glua.LValue
	Unbox func(any) (Vector, bool)
}

// Compiler compiles the rules and scripts of one host.
type Compiler struct {
	options  Options
	host     *lua.Host
	registry *declare.Registry
	vecs     declare.Kind
	lists    Special // stands for the type of a list, which no script sees
	standard map[*glua.LFunction]Native
	titles   map[*glua.LFunction]string // of the standard functions
	statuses map[weak.Pointer[glua.LFunction]]*ruleStatus

	interpreter       *vm.Interpreter
	canAssemble       bool
	assemblyThreshold int // turns or calls, for each instruction, after which machine code is made
	names             map[string]string
	sideExits         map[string]bool // the reason for each that has been taken
	templates         map[string]*vm.Template
}

// New makes a Compiler. It must be called before any script has run, since a script can change the standard library.
func New(host *lua.Host, registry *declare.Registry, options Options) *Compiler {
	c := &Compiler{
		options: options, host: host, registry: registry, statuses: map[weak.Pointer[glua.LFunction]]*ruleStatus{},
		names: map[string]string{}, sideExits: map[string]bool{}, templates: map[string]*vm.Template{},
	}
	c.vecs, _ = registry.KindOf(options.Box(Vector{}))
	c.registerLibrary()
	c.canAssemble = asm.Supported() && !options.Portable
	c.interpreter = host.Interpreter()
	if !options.Off {
		c.interpreter.Enter = c.enter
		c.interpreter.Comparator = c.comparator
	}
	if !options.Eager { // With these, translating and assembling each take about as long as the code has already run.
		c.interpreter.Threshold = 200
		c.assemblyThreshold = 20
	}
	return c
}

// intern gives equal names one address, by which an inline cache knows its key.
func (c *Compiler) intern(name string) string {
	if _, isKnown := c.names[name]; !isKnown {
		c.names[name] = name
	}
	return c.names[name]
}
