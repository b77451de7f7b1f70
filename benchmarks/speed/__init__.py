"""What hooks, commands and tools cost as a store grows: `python -m benchmarks.speed`."""
