//! What levels are made of: assets, the BSP, its queries and its precomputation.
