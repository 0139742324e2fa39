"""Any goal with any move set: steps, masks, slices and wide turns, and the metrics `stm` and `axial`."""
