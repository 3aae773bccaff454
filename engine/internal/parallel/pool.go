package parallel

// Pool is a model's threads, for a package that knows no models.
type Pool interface {
	Threads() int
	ParallelFor(blocks int, task Task)
	// Interrupted is the reason why work should end at once, or nil. Any of the threads may ask.
	Interrupted() error
}
