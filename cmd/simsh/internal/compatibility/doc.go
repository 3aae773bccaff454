// Package compatibility has only tests. They compare the Lua interface and the command line with the listings in
// testdata, one fact a line, so that no release removes or changes either by accident.
//
// To record additions:
//
//	go test ./cmd/simsh/internal/compatibility -update
//
// That refuses to drop or change a line, unless -break is given too or the listing was deleted.
package compatibility
