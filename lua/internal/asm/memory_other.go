//go:build !linux && !darwin && !(windows && amd64)

package asm

import "errors"

const canMapCode = false

func mapCode([]byte) ([]byte, error) { return nil, errors.ErrUnsupported }

func unmapCode([]byte) {}
