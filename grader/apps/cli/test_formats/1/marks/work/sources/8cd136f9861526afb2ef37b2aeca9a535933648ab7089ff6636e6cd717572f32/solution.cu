// A solution, kept under its hash.
