"""What a cube is: geometry, moves, symmetries and legality."""
