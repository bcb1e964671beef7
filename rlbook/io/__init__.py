"""The ways into and out of a world: rows, CSV files, maps, arrays and Gymnasium."""
