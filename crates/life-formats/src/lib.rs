//! Life pattern files and images, to and from cells.
