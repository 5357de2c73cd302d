"""What working furnaces show, from the smallest to the largest, and the units that plants log it in.

This is general ironmaking knowledge, used only to catch and to guess units. A signal without a range here is held
to its plausible limits.
"""

WORKING_RANGES: dict[str, tuple[float, float]] = {
    "blast_volume": (500, 10_000),
    "oxygen_flow": (700, 70_000),
    "coal_rate": (1.5, 120),
    "blast_temperature": (600, 1400),
    "blast_pressure": (90, 600),
    "cold_blast_pressure": (90, 650),
    "top_pressure": (10, 350),
    "pressure_drop": (40, 350),
    "tuyere_velocity": (80, 350),
    "top_gas_h2": (0.2, 20),
    "top_temperature": (40, 600),
    "blast_humidity": (0.5, 100),
    "oxygen_enrichment": (0.15, 25),
}

OTHER_UNITS: dict[str, tuple[str | tuple[str, float], ...]] = {
    "blast_volume": ("Nm3/h", ("Nm3/h", 1e4), "kNm3/h"),
    "oxygen_flow": ("Nm3/min", "kNm3/h"),
    "coal_rate": ("kg/h", "kg/min"),
    "phosphorus": (("%", 100), ("%", 0.001), "ppm"),
    "kPa": ("MPa", "bar", "mbar", "Pa", "psi"),
    "degC": ("degF", "K"),
    "%": (("%", 100), ("%", 0.1), ("%", 0.01), "ppm"),
}
"""By signal, else by the catalogue's unit; the commonest first. A pair is a unit and a scale."""
