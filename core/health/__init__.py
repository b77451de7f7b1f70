"""How memory is doing: status, statistics, doctor and repair."""
