package bindings

import (
	"math"

	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/internal/quantity"
)

// CODATA 2022 values, in SI units. The first five define the SI, and standard gravity is a convention.
const (
	lightSpeed       = quantity.LightSpeed
	planck           = 6.62607015e-34
	elementaryCharge = quantity.ElementaryCharge
	boltzmann        = 1.380649e-23
	avogadro         = 6.02214076e23
	standardGravity  = quantity.StandardGravity
	permittivity     = 8.8541878188e-12
	atomicMass       = quantity.AtomicMass
)

func declareUnits(w *Workbench) {
	declareQuantity(w)
	units := w.namespace("sim.units").
		Doc("The size of other units in SI. Multiply to convert to SI, and divide to convert back. `sim.quantity` also checks dimensions.").
		Example(`
			local speed = 30 * sim.units.mph
			print(speed, "m/s is", speed / sim.units.kmh, "km/h")`)
	unit := func(name, doc string) { units.Constant(name, quantity.Size(name), doc) }
	unit("m", "Metre.")
	unit("km", "Kilometre, in m.")
	unit("cm", "Centimetre, in m.")
	unit("mm", "Millimetre, in m.")
	unit("um", "Micrometre, in m.")
	unit("nm", "Nanometre, in m.")
	unit("angstrom", "Ångström, in m.")
	unit("inch", "Inch, in m.")
	unit("ft", "Foot, in m.")
	unit("yard", "Yard, in m.")
	unit("mile", "Mile, in m.")
	unit("au", "Astronomical unit, in m.")
	unit("light_year", "Light year, in m.")
	unit("parsec", "Parsec, in m.")
	unit("s", "Second.")
	unit("ms", "Millisecond, in s.")
	unit("us", "Microsecond, in s.")
	unit("ns", "Nanosecond, in s.")
	unit("ps", "Picosecond, in s.")
	unit("fs", "Femtosecond, in s.")
	unit("minute", "Minute, in s.")
	unit("hour", "Hour, in s.")
	unit("day", "Day, in s.")
	unit("year", "Julian year of 365.25 days, in s.")
	unit("kg", "Kilogram.")
	unit("gram", "Gram, in kg.")
	unit("tonne", "Tonne, in kg.")
	unit("lb", "Pound, in kg.")
	unit("oz", "Ounce, in kg.")
	unit("amu", "Atomic mass unit, in kg.")
	unit("kmh", "Kilometre per hour, in m/s.")
	unit("mph", "Mile per hour, in m/s.")
	unit("knot", "Knot, in m/s.")
	unit("deg", "Degree, in radians.")
	unit("rpm", "Revolution per minute, in rad/s.")
	unit("litre", "Litre, in m³.")
	unit("lbf", "Pound-force, in N.")
	unit("eV", "Electronvolt, in J.")
	unit("keV", "Kiloelectronvolt, in J.")
	unit("MeV", "Megaelectronvolt, in J.")
	unit("cal", "Thermochemical calorie, in J.")
	unit("kWh", "Kilowatt-hour, in J.")
	unit("hp", "Mechanical horsepower, in W.")
	unit("atm", "Standard atmosphere, in Pa.")
	unit("bar", "Bar, in Pa.")
	unit("psi", "Pound-force per square inch, in Pa.")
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
