//! Which tiles exist, and how they are linked. Their cells are kept elsewhere, by index.

use rustc_hash::FxHashMap;

use super::grid::{Beside, Directions, Grid, HERE};
use super::seam::Seam;
use crate::{Point, growth};

/// The index of a tile that is always empty, and stands in for every absent one.
pub(super) const BLANK: usize = 0;

/// Finite worlds of up to this many tiles find them in an array instead of a hash map.
const MAX_LISTED_TILES: u128 = 1 << 20;

/// The bytes that a tile takes besides its cells, with its part of the directory and the schedule.
pub(super) const TILE_MEMORY: usize = size_of::<Tile>() + 48;

#[derive(Default)]
pub(super) struct Tile {
    /// The index of the tile in each direction. An unused slot links only to [`BLANK`].
    pub(super) links: [u32; 9],
    /// Directions in which waking takes more than following a link.
    pub(super) unlinked: Directions,
    /// The tiles that can see cells edited since the last generation.
    pub(super) edited: Directions,
    pub(super) seam: Option<Box<Seam>>,
    pub(super) key: Point,
}

enum Directory {
    Listed { columns: usize, indices: Vec<u32> },
    Hashed(FxHashMap<Point, u32>),
}

pub(super) struct Atlas {
    pub(super) grid: Grid,
    pub(super) tiles: Vec<Tile>,
    directory: Directory,
    unused: Vec<u32>,
    seam_memory: usize,
    /// Whether every tile so far took the index of its place in reading order.
    ordered: bool,
    /// Whether no tile so far has seen across a seam or lain at the limit of coordinates.
    pub(super) is_plain: bool,
}

impl Atlas {
    pub(super) fn new(grid: Grid) -> Self {
        let keys = grid.keys();
        let directory = match keys.area() {
            ..=MAX_LISTED_TILES => {
                Directory::Listed { columns: keys.width as usize, indices: vec![0; keys.area() as usize] }
            }
            _ => Directory::Hashed(FxHashMap::default()),
        };
        Self {
            grid,
            tiles: vec![Tile::default()],
            directory,
            unused: Vec::new(),
            seam_memory: 0,
            ordered: true,
            is_plain: true,
        }
    }

    /// The index of a tile inside the world; [`BLANK`] if it is absent.
    #[inline]
    pub(super) fn find(&self, key: Point) -> usize {
        match &self.directory {
            Directory::Listed { columns, indices } => indices[key.y as usize * columns + key.x as usize] as usize,
            Directory::Hashed(indices) => indices.get(&key).map_or(BLANK, |&index| index as usize),
        }
    }

    /// The index and key of every tile.
    pub(super) fn iter(&self) -> impl Iterator<Item = (usize, Point)> {
        let used = self.tiles.iter().enumerate().filter(|(_, tile)| tile.links[HERE] as usize != BLANK);
        used.map(|(index, tile)| (index, tile.key))
    }

    pub(super) fn count(&self) -> usize {
        self.tiles.len() - 1 - self.unused.len()
    }

    /// Whether all the world's tiles exist, in reading order.
    pub(super) fn is_complete(&self) -> bool {
        self.ordered && self.count() as u128 == self.grid.keys().area()
    }

    /// The bytes in use if each tile's cells take `cells` more.
    pub(super) fn memory(&self, cells: usize) -> usize {
        self.count() * (cells + TILE_MEMORY) + self.seam_memory
    }

    /// Adds an absent tile.
    pub(super) fn insert(&mut self, key: Point) -> usize {
        let index = self.unused.pop().unwrap_or_else(|| {
            growth::push(&mut self.tiles, Tile::default());
            self.tiles.len() as u32 - 1
        });
        self.enter(key, index);
        self.ordered &= u128::from(index) == 1 + key.y as u128 * u128::from(self.grid.keys().width) + key.x as u128;
        let mut tile = Tile { key, seam: Seam::of(&self.grid, key), ..Tile::default() };
        for direction in 0..9 {
            let link = match self.grid.beside(key, direction) {
                Beside::Tile(key) => self.find(key),
                Beside::Limit => {
                    self.is_plain = false;
                    BLANK
                }
                Beside::Edge => continue,
            };
            tile.links[direction] = link as u32;
            if link == BLANK {
                tile.unlinked |= 1 << direction;
            } else {
                self.tiles[link].links[8 - direction] = index;
                self.tiles[link].unlinked &= !(1 << (8 - direction));
            }
        }
        if let Some(seam) = &tile.seam {
            self.seam_memory += seam.memory();
            self.is_plain &= seam.partners.is_empty();
            tile.unlinked |= u16::from(!seam.partners.is_empty()) << HERE;
        }
        self.tiles[index as usize] = tile;
        index as usize
    }

    pub(super) fn remove(&mut self, index: usize) {
        let tile = std::mem::take(&mut self.tiles[index]);
        for (direction, link) in tile.links.into_iter().map(|link| link as usize).enumerate() {
            if link != BLANK && link != index {
                self.tiles[link].links[8 - direction] = BLANK as u32;
                self.tiles[link].unlinked |= 1 << (8 - direction);
            }
        }
        self.seam_memory -= tile.seam.map_or(0, |seam| seam.memory());
        self.enter(tile.key, BLANK as u32);
        self.unused.push(index as u32);
    }

    fn enter(&mut self, key: Point, index: u32) {
        match &mut self.directory {
            Directory::Listed { columns, indices } => indices[key.y as usize * *columns + key.x as usize] = index,
            Directory::Hashed(indices) if index as usize == BLANK => _ = indices.remove(&key),
            Directory::Hashed(indices) => _ = indices.insert(key, index),
        }
    }
}
