package world

// This file has every number that shapes the stepping. "Of the size" is of pairing.size: the least width of the smaller body,
// or a constraint's length. A "fall" is the speed that gravity gives in a step.

// Geometric tolerances.
const (
	// roundOff is the relative error that a few dozen operations leave.
	roundOff = 1e-14
	// solverNoise is the same for a solve of several rows. What is smaller is dropped, so that rest and symmetry are exact.
	solverNoise = 1e-11
	// tiny stands in for a scale of zero, by which nothing can be divided.
	tiny = 1e-150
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
	// seamReach, of the size, is how far from a seam its two sides are compared. It is more than a pile sinks.
	seamReach = 0.02
	// crackOffset, of the gap that counts as none, moves a point off any seam in the search for its impacts.
	crackOffset = 0.01
	// seamAngle, in radians, is the tilt of a normal at a seam that round-off does not let narrowphase.Hides see.
	seamAngle = 3e-5
	// leastHorizon, of the rest of the step, bounds the work that a runaway body makes for the broad phase.
	leastHorizon = 1e-6
	// mostOverlaps of one body mean that bodies were put on one spot. The smaller of two can touch only a dozen or so.
	mostOverlaps = 60
)

// Driven bodies.
const (
	// driveError, of its travel in a step, is how closely a driven body follows its function between the ends of steps.
	driveError = 1e-9
	// A step is divided up to mostDriveHalvings times for that. A piece that then holds driveJump of the travel is a jump.
	mostDriveHalvings, driveJump = 12, 0.1
)

// When bouncing ends.
const (
	// restShare, of the speed that a pair gains in a frame: a slower rebound becomes rest. A ball then
	// stops within a few thousandths of a frame of the true time.
	restShare = 1e-3
	// tumblingRestShare is the same for a body with corners that is turning, whose last impacts are too many to follow.
	tumblingRestShare = 0.25
	// elasticRestShare takes its place where no energy should be lost.
	elasticRestShare = 0.01
	// levelSlope is the most, in radians, by which a pair's relative velocity may leave the horizontal for gravity to play no part.
	levelSlope = 1e-4
	// leastTumbling, of the speed, is the speed of a turning outline that counts as turning.
	leastTumbling = 1e-9
	// Inelastic bodies in a cluster have infinitely many impacts in a finite time. Between these counts of one body's impacts
	// in a step, the speed below which a pair stays together doubles with each, up to the speed gained in the step.
	rampStartImpacts, rampEndImpacts = 4, 14
	// collapseDecay: once n·(1 − restitution) for n impacts of a pair's bodies in a step is above it, no bounce can be left.
	// A pair that loses little or only by friction is stuck together after collapseImpacts, or after jamImpacts with no time between.
	collapseDecay, collapseImpacts, jamImpacts = 40, 10_000, 1000
	// After mostIdleImpacts of a body in a step that were not closing, the next makes a contact.
	mostIdleImpacts = 4
	// mostStrikes of one body's open rows in a step are timed. The solver takes the rest as it does in a pile.
	mostStrikes = 200
	// mostSlides of one body in a step have their ends timed.
	mostSlides = 2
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
	// pileStepBudget is the most that a pile's substeps in a frame, times its contacts, may be.
	pileStepBudget = 2048
	// smallPile is the most contacts with which that allows a second substep.
	smallPile = pileStepBudget / 2
	// pileCutBudget is the same for the substeps that end early, because a contact has sunk by mostSinking of the size.
	pileCutBudget, mostSinking = 8 * pileStepBudget, 0.025
	// mostSeparations is how many times a frame's last correction is made again, for the overlaps that it has left.
	mostSeparations = 4
	// mostPileMotion, of the size, is how far its bodies should move on each other in one substep.
	mostPileMotion = 0.1
	// reusedManifold, of the size, is how far they may do so before their points are found again.
	reusedManifold = 0.005
	// grossOverlap, of the size, brings a warning.
	grossOverlap = 0.25
	// pileOverlap, of the size, is left in a pile. Undoing it would only make the pile jitter.
	pileOverlap = 0.004
)

// The constraint solver. Tolerances are relative to the largest row; a pass is one visit to every row.
const (
	exactTolerance = 1e-14 // for a few rows
	stackTolerance = 1e-9  // for several contacts; the top of a stack of n is off by n² times as much
	pileTolerance  = 1e-7  // for many contacts
	roundTolerance = 1e-3  // for one round of position correction; the next does the rest
	// unsteadyTolerance, of the largest change that the forces of the last step would leave in a rate, is enough for many contacts.
	unsteadyTolerance = 1e-3
	// impactTolerance, of the closing speed, is enough for an impact with friction at several contacts.
	impactTolerance = 1e-5
	// An island of fewContacts may be a textbook's problem. It gets the square of unsteadyTolerance, and the end of each slide is timed.
	fewContacts = 3
	// An island's contacts share passBudget passes, and each solve has from fewestPasses to mostPasses.
	passBudget, fewestPasses, mostPasses = 20_000, 10, 1000
	// stickingSlip, of the speed that a point's load gives in a step, is the slip below which it is tried with static friction.
	// That has held if it leaves less than stuckSlip.
	stickingSlip, stuckSlip = 1e-2, 1e-4
	// onePairRows is the most that one contact has: eight points, with friction.
	onePairRows = 3 * 8
	// mostRounds of position correction, and pileRounds in a pile, whose next steps finish what is left.
	mostRounds, pileRounds = 50, 4
	// closedGap, of the size plus the distance from the origin, is as small as a gap can be made.
	closedGap = 0x1p-51
	// mostCorrection, of the size, is undone of an overlap in one step, so that bodies part gently.
	mostCorrection = 0.05
	// mostLeverage is the most that a round of position correction moves a body, as a multiple of the error that it removes.
	mostLeverage = 20
	// Beyond squeezeLeverage, bodies with contacts share a large correction as if their masses were equal.
	squeezeLeverage = 4
	// A closed linkage of up to shortLoop bodies may move by singularCorrection times √(error · size), if that is more.
	singularCorrection, shortLoop = 0.3, 3
	// fittedGap, of the size, needs no correction after an edit. brokenGap shows that the constraints cannot all hold.
	fittedGap, brokenGap = 1e-12, 1e-6
	// sameNormalCosine: a contact whose normal has turned further in a step has gone round a corner, and may not pull.
	sameNormalCosine = 0.9
	// mostPush, of the size, is how far one per-step force alone may move a body in a step. More would buckle a stack.
	mostPush = 0.03
	// leastForceShare is the smallest share of the per-step forces that is worth applying inside the step.
	leastForceShare = 0.25
	// wildForce, in sizes that it would move a body in a step, shows that the step blew up.
	wildForce = 1e4
	// A body that is mostMassRatio times lighter than another of its island may bear a force of mostLoadRatio times its mass
	// times the island's accelerations. At that ratio of masses, accelerations are off by about a part in 10⁵.
	mostMassRatio, mostLoadRatio = 1e8, 1e7
	// stalledMotor is the multiple of the impulse that would bring its body up to speed at which a motor has met something immovable.
	stalledMotor = 1e7
)

// Substeps and the audit.
const (
	// mostFall is the share of its width that a body with contacts may fall in a step, from rest.
	mostFall = 0.02
	// mostTurn is the most radians that a constrained body turns in a step. A free one that wobbles is held to it beyond mostFreeTurn.
	mostTurn, mostFreeTurn = 0.5, 1
	// A second-order method changes a top's nutation by about (radians a step)⁴/7 in each step, so that turns by no more than topTurn.
	// A top's rim is topSpeedRatio times as fast as its centre.
	topTurn, topSpeedRatio = 0.07, 5
	// Under a tension T, a chain's links of mass m and length l swing at about √(T/ml) radians a second,
	// and an explicit method needs several steps for each radian. mostSwing is the most that (radians a step)² may be.
	mostSwing = 1.0 / 8
	// mostDrift, of the size, is the largest error that a step may leave to position correction, and the deepest new overlap.
	mostDrift = 0.01
	// The energy with no cause that an island may have in a step, and in all its steps, as a share of its kinetic energy.
	// A single or double pendulum may have more, so that a method shows its own error.
	energyError, pendulumEnergyError = 2e-3, 1e-2
	// Once the sum has reached that, each frame may add only furtherEnergyError. Kinetic energy counts as leastPeakShare of its peak or more.
	furtherEnergyError, leastPeakShare = 5e-5, 0.01
	// A substep has its share of that, but leastStepShare or more.
	leastStepShare = 1.0 / 16
	// restingSteps is how many times the energy that its forces would give it in a step an island at rest counts as having.
	restingSteps = 10
	// In the shortest step, a grossEnergyError (of the kinetic energy, in that step or in all) or a grossGap (of a joint's size) stops the run.
	grossEnergyError, grossGap = 0.05, 1e-3
	// singularStep, of a frame, is the step in which an adaptive method passes a linkage's singular pose. A linkage stays
	// at one, as a straight chain does, if it moves by less than singularTravel of its size in a step.
	singularStep, singularTravel = 1.0 / 64, 1e-3
	// A step is halved up to mostHalvings times. If it exceeds only furtherEnergyError, that ends once a halving leaves
	// more than uselessHalving of the excess.
	mostHalvings, uselessHalving = 16, 0.75
	// More than lastingHalvings are for a moment of violence. An island that needs them for mostBriefSteps in a row stops the run.
	lastingHalvings, mostBriefSteps = 10, 50_000
	// A linked body's frame is divided into a step for each impactsInStep that it has had, up to mostStepsForImpacts.
	impactsInStep, mostStepsForImpacts = 4, 32
	// A step that fails its audit is tried again down to shortestHalvings of a frame.
	shortestHalvings = 26
	// One failure halves later steps up to suddenHalvings times.
	suddenHalvings = 3
	// Steps are doubled again after calmSteps in a row whose errors were below calmExcess of their bounds, or two far below that.
	calmSteps, calmExcess = 8, 0.1
)

// Heat baths. A step's relaxation is its length times linear/mass.
const (
	// mostRelaxation leaves errors of 0.5% in a terminal velocity, and in how far a body coasts.
	mostRelaxation = 0.2
	// firstOrderRelaxation leaves 1% in the drift that a force gives under a first-order method.
	firstOrderRelaxation = 0.02
	// unevenRelaxation, the most by which bodies may differ where there are constraints, leaves under 1% in the temperature.
	unevenRelaxation = 0.04
	// Free bodies whose frame has more than freeRelaxation jump by the exact solution, in freeSteps a frame.
	freeRelaxation, freeSteps = 3, 8
	// mostBathSteps in a frame take a single body about a tenth of a second.
	mostBathSteps = 100_000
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
)

// Sizes that affect only speed.
const (
	// Blocks of these sizes take some tens of microseconds. That of bodies is a multiple of the bits in a word.
	bodiesInBlock, constraintsInBlock, islandsInBlock = 128, 128, 8
	// hugeScene is a number of new bodies that is worth a collection, at a twentieth of the time that a script took to add them.
	hugeScene = 600_000
	// raysBeforeIndex look at every body, before an index is worth making.
	raysBeforeIndex = 4
)
