//! Unreal Engine 1 packages, ini files and installs.
