package bindings

import (
	"math"

	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/internal/quantity"
)

// These are CODATA 2022 values in SI units, from which others are derived.
const (
	lightSpeed   = quantity.LightSpeed
	planck       = 6.62607015e-34
	boltzmann    = 1.380649e-23
	avogadro     = 6.02214076e23
	permittivity = 8.8541878188e-12
)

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
	constant("g", quantity.StandardGravity, "Standard gravity, in m/s².")
	constant("G", world.NewtonG, "Gravitational constant, in m³/(kg s²).")
	constant("c", lightSpeed, "Speed of light, in m/s.")
	constant("h", planck, "Planck constant, in J s.")
	constant("hbar", hbar, "Planck constant over 2π, in J s.")
	constant("e", quantity.ElementaryCharge, "Elementary charge, in C.")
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
	constant("m_u", quantity.AtomicMass, "Atomic mass constant, in kg.")
	constant("a_0", 5.29177210544e-11, "Bohr radius, in m.")
	constant("alpha", 7.2973525643e-3, "Fine-structure constant.")
	constant("M_sun", sunGM/world.NewtonG, "Mass of the Sun, in kg.")
	constant("M_earth", earthGM/world.NewtonG, "Mass of the Earth, in kg.")
	constant("R_earth", 6.371e6, "Mean radius of the Earth, in m.")
}
