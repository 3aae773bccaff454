package bindings

import (
	"math"

	"github.com/simsh/simsh/engine/world"
)

// CODATA 2022 values, in SI units. The first five define the SI, and standard gravity is a convention.
const (
	lightSpeed       = 299_792_458.0
	planck           = 6.62607015e-34
	elementaryCharge = 1.602176634e-19
	boltzmann        = 1.380649e-23
	avogadro         = 6.02214076e23
	standardGravity  = 9.80665
	permittivity     = 8.8541878188e-12
	atomicMass       = 1.66053906892e-27
)

// Units that others are defined by. All are exact.
const (
	inch             = 0.0254
	foot             = 12 * inch
	mile             = 5280 * foot
	pound            = 0.45359237
	poundForce       = pound * standardGravity
	hour             = 3600.0
	julianYear       = 365.25 * 24 * hour
	astronomicalUnit = 149_597_870_700.0
)

func declareUnits(w *Workbench) {
	unit := w.namespace("sim.units").
		Doc("The size of other units in SI. Multiply to convert to SI, and divide to convert back.").
		Example(`
			local speed = 30 * sim.units.mph
			print(speed, "m/s is", speed / sim.units.kmh, "km/h")`).Constant
	unit("m", 1.0, "Metre.")
	unit("km", 1e3, "Kilometre, in m.")
	unit("cm", 1e-2, "Centimetre, in m.")
	unit("mm", 1e-3, "Millimetre, in m.")
	unit("um", 1e-6, "Micrometre, in m.")
	unit("nm", 1e-9, "Nanometre, in m.")
	unit("angstrom", 1e-10, "Ångström, in m.")
	unit("inch", inch, "Inch, in m.")
	unit("ft", foot, "Foot, in m.")
	unit("yard", 3*foot, "Yard, in m.")
	unit("mile", mile, "Mile, in m.")
	unit("au", astronomicalUnit, "Astronomical unit, in m.")
	unit("light_year", lightSpeed*julianYear, "Light year, in m.")
	unit("parsec", astronomicalUnit*648_000/math.Pi, "Parsec, in m.")
	unit("s", 1.0, "Second.")
	unit("ms", 1e-3, "Millisecond, in s.")
	unit("us", 1e-6, "Microsecond, in s.")
	unit("ns", 1e-9, "Nanosecond, in s.")
	unit("ps", 1e-12, "Picosecond, in s.")
	unit("fs", 1e-15, "Femtosecond, in s.")
	unit("minute", 60.0, "Minute, in s.")
	unit("hour", hour, "Hour, in s.")
	unit("day", 24*hour, "Day, in s.")
	unit("year", julianYear, "Julian year of 365.25 days, in s.")
	unit("kg", 1.0, "Kilogram.")
	unit("gram", 1e-3, "Gram, in kg.")
	unit("tonne", 1e3, "Tonne, in kg.")
	unit("lb", pound, "Pound, in kg.")
	unit("oz", pound/16, "Ounce, in kg.")
	unit("amu", atomicMass, "Atomic mass unit, in kg.")
	unit("kmh", 1e3/hour, "Kilometre per hour, in m/s.")
	unit("mph", mile/hour, "Mile per hour, in m/s.")
	unit("knot", 1852/hour, "Knot, in m/s.")
	unit("deg", math.Pi/180, "Degree, in radians.")
	unit("rpm", 2*math.Pi/60, "Revolution per minute, in rad/s.")
	unit("litre", 1e-3, "Litre, in m³.")
	unit("lbf", poundForce, "Pound-force, in N.")
	unit("eV", elementaryCharge, "Electronvolt, in J.")
	unit("keV", 1e3*elementaryCharge, "Kiloelectronvolt, in J.")
	unit("MeV", 1e6*elementaryCharge, "Megaelectronvolt, in J.")
	unit("cal", 4.184, "Thermochemical calorie, in J.")
	unit("kWh", 1e3*hour, "Kilowatt-hour, in J.")
	unit("hp", 550*foot*poundForce, "Mechanical horsepower, in W.")
	unit("atm", 101_325.0, "Standard atmosphere, in Pa.")
	unit("bar", 1e5, "Bar, in Pa.")
	unit("psi", poundForce/(inch*inch), "Pound-force per square inch, in Pa.")
}

func declareConstants(w *Workbench) {
	const (
		hbar = planck / (2 * math.Pi)
		// σ = π² k⁴ / (60 ħ³ c²)
		stefanBoltzmann = math.Pi * math.Pi * boltzmann * boltzmann * boltzmann * boltzmann / (60 * hbar * hbar * hbar * lightSpeed * lightSpeed)
		// Orbits measure GM far better than G is known. These are from JPL's ephemeris DE440, in m³/s².
		sunGM, earthGM = 1.32712440041279419e20, 3.98600435507e14
	)
	constant := w.namespace("sim.constants").
		Doc("Physical constants in SI units, from CODATA 2022. The masses of the Sun and the Earth are their measured GM divided by `G`.").
		Example(`
			local k = sim.constants
			print("escape speed", math.sqrt(2 * k.G * k.M_earth / k.R_earth))`).Constant
	constant("g", standardGravity, "Standard gravity, in m/s².")
	constant("G", world.NewtonG, "Gravitational constant, in m³/(kg s²).")
	constant("c", lightSpeed, "Speed of light, in m/s.")
	constant("h", planck, "Planck constant, in J s.")
	constant("hbar", hbar, "Planck constant over 2π, in J s.")
	constant("e", elementaryCharge, "Elementary charge, in C.")
	constant("k_B", boltzmann, "Boltzmann constant, in J/K.")
	constant("N_A", avogadro, "Avogadro constant, per mol.")
	constant("R", avogadro*boltzmann, "Gas constant, in J/(mol K).")
	constant("sigma", stefanBoltzmann, "Stefan–Boltzmann constant, in W/(m² K⁴).")
	constant("epsilon_0", permittivity, "Permittivity of the vacuum, in F/m.")
	constant("mu_0", 1.25663706127e-6, "Permeability of the vacuum, in N/A².")
	// Derived, so that it agrees with epsilon_0 to the last bit. world.CoulombK is the same value to 11 digits.
	constant("k_e", 1/(4*math.Pi*permittivity), "Coulomb constant, in N m²/C².")
	constant("m_e", 9.1093837139e-31, "Electron mass, in kg.")
	constant("m_p", 1.67262192595e-27, "Proton mass, in kg.")
	constant("m_n", 1.67492750056e-27, "Neutron mass, in kg.")
	constant("m_u", atomicMass, "Atomic mass constant, in kg.")
	constant("a_0", 5.29177210544e-11, "Bohr radius, in m.")
	constant("alpha", 7.2973525643e-3, "Fine-structure constant.")
	constant("M_sun", sunGM/world.NewtonG, "Mass of the Sun, in kg.")
	constant("M_earth", earthGM/world.NewtonG, "Mass of the Earth, in kg.")
	constant("R_earth", 6.371e6, "Mean radius of the Earth, in m.")
}
