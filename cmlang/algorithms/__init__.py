"""The mathematics, one idea a file. Functions here take values and names already checked."""
