package grid

import "github.com/simsh/simsh/engine/internal/parallel"

// blockCells is about the least number of cells that is worth a thread.
const blockCells = 16384

// rows is a synchronous update of a denseNumbers, for a built-in rule that shares whole rows among threads.
type rows struct {
	pool     parallel.Pool
	from, to *denseNumbers
}

func (r *rows) runParallel(cursor *Cursor, task parallel.Task) {
	r.from, r.to = cursor.dense, cursor.to.(*denseNumbers)
	r.pool.ParallelFor(parallel.Blocks(r.from.Height, r.inBlock()), task)
}

func (r *rows) inBlock() int {
	const fewest = 8 // since a block reads two rows that are not its own
	return max(parallel.Blocks(blockCells, r.from.Width), fewest)
}

// span is the first and last rows of a block.
func (r *rows) span(block int) (top, bottom int) {
	first, end := parallel.Span(block, r.from.Height, r.inBlock())
	return first + 1, end
}

// at is the row at a place that may be beyond an edge, or else zeroRow.
func (r *rows) at(y int, zeroRow []float64) []float64 {
	if _, y, exists := r.from.locate(1, y); exists {
		return r.from.row(y)
	}
	return zeroRow
}
