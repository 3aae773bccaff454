package declare

// Go has no variadic type parameters, so there is one declaring function for each number of parameters.

// Func0 declares a function with no parameters. The name "" makes the namespace itself callable.
// A nil result is no result, and [Results] is several.
func Func0(n *Namespace, name, doc string, run func() (any, error)) *Func {
	return n.add(name, doc, nil, func(call) (any, error) {
		return run()
	})
}

// Func1 declares a function with one parameter.
func Func1[A any](n *Namespace, name, doc string, a Param[A], run func(A) (any, error)) *Func {
	return n.add(name, doc, []*param{&a.param}, func(in call) (any, error) {
		return run(a.read(in, 0))
	})
}

// Func2 declares a function with two parameters.
func Func2[A, B any](n *Namespace, name, doc string, a Param[A], b Param[B], run func(A, B) (any, error)) *Func {
	return n.add(name, doc, []*param{&a.param, &b.param}, func(in call) (any, error) {
		return run(a.read(in, 0), b.read(in, 1))
	})
}

// Func3 declares a function with three parameters.
func Func3[A, B, C any](n *Namespace, name, doc string, a Param[A], b Param[B], c Param[C], run func(A, B, C) (any, error)) *Func {
	return n.add(name, doc, []*param{&a.param, &b.param, &c.param}, func(in call) (any, error) {
		return run(a.read(in, 0), b.read(in, 1), c.read(in, 2))
	})
}

// Func4 declares a function with four parameters.
func Func4[A, B, C, D any](n *Namespace, name, doc string, a Param[A], b Param[B], c Param[C], d Param[D],
	run func(A, B, C, D) (any, error)) *Func {
	return n.add(name, doc, []*param{&a.param, &b.param, &c.param, &d.param}, func(in call) (any, error) {
		return run(a.read(in, 0), b.read(in, 1), c.read(in, 2), d.read(in, 3))
	})
}

// Func5 declares a function with five parameters.
func Func5[A, B, C, D, E any](n *Namespace, name, doc string, a Param[A], b Param[B], c Param[C], d Param[D], e Param[E],
	run func(A, B, C, D, E) (any, error)) *Func {
	return n.add(name, doc, []*param{&a.param, &b.param, &c.param, &d.param, &e.param}, func(in call) (any, error) {
		return run(a.read(in, 0), b.read(in, 1), c.read(in, 2), d.read(in, 3), e.read(in, 4))
	})
}

// Method0 declares a method with no parameters.
func Method0[T any](class *Class[T], name, doc string, run func(T) (any, error)) *Func {
	return class.class.add(name, doc, nil, func(in call) (any, error) {
		return run(self[T](in))
	})
}

// Method1 declares a method with one parameter.
func Method1[T, A any](class *Class[T], name, doc string, a Param[A], run func(T, A) (any, error)) *Func {
	return class.class.add(name, doc, []*param{&a.param}, func(in call) (any, error) {
		return run(self[T](in), a.read(in, 0))
	})
}

// Method2 declares a method with two parameters.
func Method2[T, A, B any](class *Class[T], name, doc string, a Param[A], b Param[B], run func(T, A, B) (any, error)) *Func {
	return class.class.add(name, doc, []*param{&a.param, &b.param}, func(in call) (any, error) {
		return run(self[T](in), a.read(in, 0), b.read(in, 1))
	})
}

// Method3 declares a method with three parameters.
func Method3[T, A, B, C any](class *Class[T], name, doc string, a Param[A], b Param[B], c Param[C],
	run func(T, A, B, C) (any, error)) *Func {
	return class.class.add(name, doc, []*param{&a.param, &b.param, &c.param}, func(in call) (any, error) {
		return run(self[T](in), a.read(in, 0), b.read(in, 1), c.read(in, 2))
	})
}

// Method4 declares a method with four parameters.
func Method4[T, A, B, C, D any](class *Class[T], name, doc string, a Param[A], b Param[B], c Param[C], d Param[D],
	run func(T, A, B, C, D) (any, error)) *Func {
	return class.class.add(name, doc, []*param{&a.param, &b.param, &c.param, &d.param}, func(in call) (any, error) {
		return run(self[T](in), a.read(in, 0), b.read(in, 1), c.read(in, 2), d.read(in, 3))
	})
}

// Method5 declares a method with five parameters.
func Method5[T, A, B, C, D, E any](class *Class[T], name, doc string, a Param[A], b Param[B], c Param[C], d Param[D], e Param[E],
	run func(T, A, B, C, D, E) (any, error)) *Func {
	return class.class.add(name, doc, []*param{&a.param, &b.param, &c.param, &d.param, &e.param}, func(in call) (any, error) {
		return run(self[T](in), a.read(in, 0), b.read(in, 1), c.read(in, 2), d.read(in, 3), e.read(in, 4))
	})
}

// Query0 declares a method with no parameters that cannot fail.
func Query0[T, R any](class *Class[T], name, doc string, run func(T) R) *Func {
	return Method0(class, name, doc, func(object T) (any, error) { return run(object), nil })
}

// Query1 declares a method with one parameter that cannot fail.
func Query1[T, A, R any](class *Class[T], name, doc string, a Param[A], run func(T, A) R) *Func {
	return Method1(class, name, doc, a, func(object T, a A) (any, error) { return run(object, a), nil })
}

// Action0 declares a method with no parameters and no result that cannot fail.
func Action0[T any](class *Class[T], name, doc string, run func(T)) *Func {
	return Method0(class, name, doc, func(object T) (any, error) {
		run(object)
		return nil, nil
	})
}
