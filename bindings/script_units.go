package bindings

import "github.com/simsh/simsh/internal/quantity"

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
