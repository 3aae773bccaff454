package world

// This file has every number that shapes the stepping. "Of the size" is of pairing.size: the least width of the smaller body,
// or a constraint's length. A "fall" is the speed that gravity gives in a frame.

// Geometric tolerances.
const (
	// roundOff is the relative error that a few dozen operations leave.
	roundOff = 1e-14
	// touchTolerance, of the size, is the gap within which two things touch.
	touchTolerance = 1e-9
	// simultaneousGap, of the size: corners this near to touching strike together, as a box's do when it lands flat.
	simultaneousGap = 1e-7
	// listedGap, of the size: a contact that bears nothing is reported to the user if it is no wider.
	listedGap = 1e-6
	// impactGap, of the size: a lasting contact may be this far open and still take part in an impact.
	impactGap = 1e-3
	// grazingDepth, of the size: a turning corner that would go in by less may pass. Less would make near misses slow.
	grazingDepth = 0.02
	// speculativeMargin, of the size, is added to a manifold's reach for pushes that cannot be foreseen.
	speculativeMargin = 0.02
	// leastHorizon, of the rest of the step, bounds the work that a runaway body makes for the broad phase.
	leastHorizon = 1e-6
	// mostOverlaps of one body mean that bodies were put on one spot. The smaller of two can touch only a dozen or so.
	mostOverlaps = 60
)

// When bouncing ends.
const (
	// restShare, of the speed that a pair gains in a frame: a slower rebound becomes rest. A ball then
	// stops within a few thousandths of a frame of the true time.
	restShare = 1e-3
	// tumblingRestShare is the same for a body with corners that is turning, whose last impacts are too many to follow.
	tumblingRestShare = 0.25
	// leastTumbling, of the speed, is the speed of a turning outline that counts as turning.
	leastTumbling = 1e-9
	// Inelastic bodies in a cluster have infinitely many impacts in a finite time. Between these counts of one body's impacts
	// in a step, the speed below which a pair stays together doubles with each, up to the speed gained in the step.
	rampStartImpacts, rampEndImpacts = 4, 14
	// After these counts every such pair stays together: in a pile or with a manifold, and in any case.
	pileCollapseImpacts, collapseImpacts = 50, 10_000
	// negligibleImpact, of a body's fastest impact in the step, is a rebound that is not worth following.
	negligibleImpact = 1e-3
	// hopFrames is the longest rise, in frames, that is put down to a first-order method's error.
	hopFrames = 8
	// mostImpacts of one body in a step, or mostAtInstant with no time between, are an error and not a hang.
	mostImpacts, mostAtInstant = 20_000_000, 200_000
)

// Piles.
const (
	// pileContacts is the number of contacts beyond which an island is a pile. There a slow inelastic impact is
	// resolved at the end of the step, since one at a time they would never end.
	pileContacts = 32
	// pileOverlap, of the size, is left in a pile. Undoing it would only make the pile jitter.
	pileOverlap = 0.004
	// speculativeContacts of two bodies together let a slow pair become a contact before it touches.
	speculativeContacts = 3
	// stackedCosine to the vertical, of the line between two centres, says that one body lies on the other.
	stackedCosine = 0.2
)

// The constraint solver. Tolerances are relative to the largest row; a pass is one visit to every row.
const (
	exactTolerance = 1e-14 // for a few rows
	pileTolerance  = 1e-7  // for many contacts
	roundTolerance = 1e-3  // for one round of position correction; the next does the rest
	// Contacts with manifolds share passBudget passes, and each solve has from fewestPasses to mostPasses.
	passBudget, fewestPasses, mostPasses = 20_000, 10, 1000
	// perStagePilePasses is for a pile of contacts that are solved at every stage, which must be cheap.
	perStagePilePasses = 60
	// onePairRows is the most that one contact has: eight points, with friction.
	onePairRows = 3 * 8
	// mostRounds of position correction, and pileRounds in a pile, whose next steps finish what is left.
	mostRounds, pileRounds = 50, 2
	// closedGap, of the size plus the distance from the origin, is as small as a gap can be made.
	closedGap = 0x1p-51
	// mostCorrection, of the size, is undone of an overlap in one step, so that bodies part gently.
	mostCorrection = 0.05
	// fittedGap, of the size, needs no correction after an edit. brokenGap shows that the constraints cannot all hold.
	fittedGap, brokenGap = 1e-12, 1e-6
	// sameNormalCosine: a contact whose normal has turned further in a step has gone round a corner, and may not pull.
	sameNormalCosine = 0.9
	// mostPush, of the size, is how far one per-step force alone may move a body in a step. More would buckle a stack.
	mostPush = 0.03
	// leastForceShare is the smallest share of the per-step forces that is worth applying inside the step.
	leastForceShare = 0.25
	// stalledMotor is the multiple of the impulse that would bring its body up to speed at which a motor has met something immovable.
	stalledMotor = 1e7
)

// Substeps. Under a tension T, a chain's links of mass m and length l swing at about √(T/ml) radians a second,
// and an explicit method needs several steps for each radian.
const (
	// mostSwing is the most that (radians a step)² may be.
	mostSwing    = 1.0 / 8
	mostHalvings = 10
	// calmSteps must pass with room to spare before the steps are doubled again. Steps that kept changing
	// with the tension would pump energy into the chain.
	calmSteps = 1000
)

// Limits that keep the cost of an event from growing with the world.
const (
	// A reintegration set of up to smallSet bodies is integrated again after every impact, and a larger one
	// mostReintegrations times in a step. After that only the bodies that were hit change course.
	smallSet, mostReintegrations = 32, 8
	// mostReaders of a body are listed. One with more is linked to everything.
	mostReaders = 16
	// thoroughProbes is how many of a step's impacts have every body checked for a change of force. Later ones check only the pair.
	thoroughProbes = 8
	// previewBodies is the most for which every pair is tried, to list contacts before the first step.
	previewBodies = 100
)

// Sizes that affect only speed.
const (
	// Blocks of these sizes take some tens of microseconds. That of bodies is a multiple of the bits in a word.
	bodiesInBlock, constraintsInBlock = 128, 128
	// hugeScene is a number of new bodies that is worth a collection, at a twentieth of the time that a script took to add them.
	hugeScene = 600_000
	// raysBeforeIndex look at every body, before an index is worth making.
	raysBeforeIndex = 4
)
