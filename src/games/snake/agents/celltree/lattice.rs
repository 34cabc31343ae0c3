//! The board as a directed graph of one-way streets, in which every square has at most two exits.
//!
//! Even rows run right and odd rows left; even columns run up and odd ones down. From any square
//! the snake can *stay* in its 2×2 block or *cross* to the next. A square's *partner* is the
//! diagonal neighbour that has the same two exits, so if one of a pair has taken an exit, the other
//! is left with just the second.
//!
//! The shortest loops are the *faces*: the four squares of a block, the four round a corner where
//! blocks meet, and the rim of the board. Every square lies on one block and on one other face.

use crate::games::snake::grid::{Direction, GridSquare, SnakeGrid};

/// A square's number on the lattice.
///
/// Every loop's length is a multiple of four, so squares fall into four *phases*, which any walk
/// meets in turn. Each phase takes up two *planes*, one for each colour of a chequerboard of
/// blocks. All squares of a plane then find their exits at the same offsets, as vector code needs.
pub(super) type Site = u16;

/// A site in the margin, which no route can enter.
const OFF_BOARD: Site = 0;

/// The index of the exit that stays in the 2×2 block.
pub(super) const STAY: usize = 0;
/// The index of the exit that crosses to the next block.
pub(super) const CROSS: usize = 1;

/// The number of planes: four phases times two colours.
pub(super) const PLANES: usize = 8;

/// The number of sites in one SIMD vector. Planes are processed in whole vectors.
pub(super) const LANES: usize = 16;

/// One value for each of the sites that are processed together.
pub(super) type SiteVector = [i16; LANES];

/// The first site of a vector. It may lie in the margin of its plane.
#[derive(Clone, Copy)]
pub(super) struct VectorStart {
    pub plane: usize,
    pub site: usize,
}

/// The vector of `table` that begins at `start`.
#[inline(always)]
pub(super) fn vector(table: &[i16], start: usize) -> SiteVector {
    *table[start..]
        .first_chunk()
        .expect("a plane's margin holds the rest of a vector")
}

/// The precomputed geometry of one site.
#[derive(Clone, Copy, Default)]
pub(super) struct SiteInfo {
    pub square: GridSquare,
    xy: [i16; 2],
    /// The site with the same two exits, if that is on the board.
    pub partner: Option<Site>,
    /// For each kind of exit that leads here, the other three sites of the face that the head
    /// enters: staying reaches a new corner, and crossing reaches a new block. The rim is not
    /// listed.
    pub faces: [[Site; 3]; 2],
    /// For a site on the rim, the sum of [`Lattice::shoelace_term`] plus 1 over the steps from the
    /// top left corner to here. `None` for other sites.
    pub rim_sum: Option<i32>,
}

/// The directed graph for one size of board. Index it with a [`Site`] to get the site's geometry.
pub(super) struct Lattice {
    site_info: Vec<SiteInfo>,
    /// The searches read only these two tables, which are far smaller than `site_info`.
    exits: Vec<[Site; 2]>,
    entrances: Vec<[Site; 2]>,
    site_of: Vec<Site>,
    /// The sites that are on the board.
    pub sites: Vec<Site>,
    /// The number of sites in a plane, margins included.
    pub plane_len: usize,
    /// The number of padding sites, all off the board, at each end of a plane.
    pub margin: usize,
    /// For each plane, the distance from a site to its crossing exit.
    pub cross_offset: [isize; PLANES],
    /// For each plane, the plane of its crossing exits.
    cross_plane: [usize; PLANES],
    /// For each site, −1 if it is on the rim and otherwise 0, as a mask for vector code.
    pub rim_mask: Vec<i16>,
    /// The value that [`SiteInfo::rim_sum`] reaches after a whole lap of the rim.
    pub rim_lap_sum: i32,
}

impl std::ops::Index<Site> for Lattice {
    type Output = SiteInfo;

    fn index(&self, site: Site) -> &SiteInfo {
        &self.site_info[usize::from(site)]
    }
}

impl Lattice {
    /// Builds the lattice for `grid`, whose size must be even.
    pub fn new(grid: SnakeGrid) -> Self {
        let blocks = grid.size() / 2;
        // With an odd number of blocks to a row, a block's colour is the parity of its number.
        let row = (blocks + 1) | 1;
        let margin = row / 2 + 2;
        let plane_len = (blocks * row).div_ceil(2).next_multiple_of(LANES) + 2 * margin;
        let site = |xy| site_number(xy, row, margin, plane_len);
        let mut cross_offset = [0; PLANES];
        let mut cross_plane = [0; PLANES];
        for xy in (0..8).map(|index| [index % 4, index / 4]) {
            let [here, there] = [xy, exits(xy)[CROSS]].map(site);
            cross_offset[usize::from(here) / plane_len] = there as isize - here as isize;
            cross_plane[usize::from(here) / plane_len] = usize::from(there) / plane_len;
        }
        let mut lattice = Self {
            site_info: vec![SiteInfo::default(); PLANES * plane_len],
            exits: vec![[OFF_BOARD; 2]; PLANES * plane_len],
            entrances: vec![[OFF_BOARD; 2]; PLANES * plane_len],
            site_of: grid.table(0),
            sites: Vec::with_capacity(grid.area()),
            plane_len,
            margin,
            cross_offset,
            cross_plane,
            rim_mask: vec![0; PLANES * plane_len],
            rim_lap_sum: 0,
        };
        let is_on_board = |xy: &[i16; 2]| {
            xy.iter()
                .all(|&coordinate| (0..grid.size() as i16).contains(&coordinate))
        };
        for square in grid.squares() {
            let xy = grid.xy(square).map(|coordinate| coordinate as i16);
            let here = site(xy);
            let [stay, cross] = exits(xy);
            let partner = [0, 1].map(|axis| stay[axis] + cross[axis] - xy[axis]);
            let faces = [CROSS, STAY].map(|exit| {
                let mut current = xy;
                std::array::from_fn(|_| {
                    current = exits(current)[exit];
                    if is_on_board(&current) {
                        site(current)
                    } else {
                        here
                    }
                })
            });
            let partner = is_on_board(&partner).then(|| site(partner));
            lattice.exits[usize::from(here)] = [stay, cross].map(site);
            for (exit, to) in [stay, cross].into_iter().enumerate() {
                lattice.entrances[usize::from(site(to))][exit] = here;
            }
            lattice.site_info[usize::from(here)] = SiteInfo {
                square,
                xy,
                partner,
                faces,
                rim_sum: None,
            };
            lattice.site_of[square.index()] = here;
            lattice.sites.push(here);
        }
        lattice.walk_rim(grid);
        lattice
    }

    /// Fills in [`SiteInfo::rim_sum`] and [`Self::rim_lap_sum`].
    fn walk_rim(&mut self, grid: SnakeGrid) {
        let mut square = grid.square([0, 0]);
        for side in [
            Direction::Right,
            Direction::Down,
            Direction::Left,
            Direction::Up,
        ] {
            for _ in 1..grid.size() {
                let from = self.site(square);
                square = grid.step(square, side);
                self.site_info[usize::from(from)].rim_sum = Some(self.rim_lap_sum);
                self.rim_mask[usize::from(from)] = -1;
                self.rim_lap_sum += self.shoelace_term(from, self.site(square)) + 1;
            }
        }
    }

    pub fn site(&self, square: GridSquare) -> Site {
        self.site_of[square.index()]
    }

    /// The sites that the head can move to. On the rim, the crossing exit may be off the board.
    #[inline]
    pub fn exits(&self, site: Site) -> [Site; 2] {
        self.exits[usize::from(site)]
    }

    /// The sites that have `site` as an exit. On the rim, one of them may be off the board.
    #[inline]
    pub fn entrances(&self, site: Site) -> [Site; 2] {
        self.entrances[usize::from(site)]
    }

    /// The vector of sites that `exit` leads to from the vector at `start`.
    #[inline(always)]
    pub fn vector_beyond(&self, start: VectorStart, exit: usize) -> VectorStart {
        let next_phase = (start.plane + 2) % PLANES;
        if exit == STAY {
            VectorStart {
                plane: next_phase,
                site: start.site + next_phase * self.plane_len - start.plane * self.plane_len,
            }
        } else {
            VectorStart {
                plane: self.cross_plane[start.plane],
                site: start
                    .site
                    .wrapping_add_signed(self.cross_offset[start.plane]),
            }
        }
    }

    /// A table with `value` for every site, on the board or off it.
    pub fn table<T: Clone>(&self, value: T) -> Vec<T> {
        vec![value; self.site_info.len()]
    }

    #[inline]
    pub fn is_on_rim(&self, site: Site) -> bool {
        self.rim_mask[usize::from(site)] != 0
    }

    /// The [`shoelace_term`] of a step between two sites.
    pub fn shoelace_term(&self, from: Site, to: Site) -> i32 {
        shoelace_term(self[from].xy, self[to].xy)
    }
}

/// One term of the shoelace formula: round a clockwise loop, these add up to twice its area.
#[inline]
pub(super) fn shoelace_term([ax, ay]: [i16; 2], [bx, by]: [i16; 2]) -> i32 {
    i32::from(ax * by - ay * bx)
}

/// Numbers the square `[x, y]`, which may be just off the board, as [`Site`] describes.
/// `row` is the number of blocks in a row, padding included.
fn site_number([x, y]: [i16; 2], row: usize, margin: usize, plane_len: usize) -> Site {
    let block = isize::from(y >> 1) * row as isize + isize::from(x >> 1);
    let block = (2 * margin).strict_add_signed(block);
    let clockwise = [[0, 1], [3, 2]][(y & 1) as usize][(x & 1) as usize];
    let phase = (clockwise + 2 * block) % 4;
    ((2 * phase + block % 2) * plane_len + block / 2) as Site
}

/// The coordinates of a square's two exits, indexed by [`STAY`] and [`CROSS`].
fn exits([x, y]: [i16; 2]) -> [[i16; 2]; 2] {
    let along_row = [if y & 1 == 0 { x + 1 } else { x - 1 }, y];
    let along_column = [x, if x & 1 == 0 { y - 1 } else { y + 1 }];
    if (x + y) & 1 == 0 {
        [along_row, along_column]
    } else {
        [along_column, along_row]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exits_lie_at_fixed_offsets_in_the_next_phase_and_are_shared_by_partners() {
        for size in [2, 4, 6, 10, 30, 32, 128] {
            let lattice = Lattice::new(SnakeGrid::new(size));
            let phase = 2 * lattice.plane_len;
            for &site in &lattice.sites {
                let here = usize::from(site);
                let [stay, cross] = lattice.exits(site);
                assert_eq!(usize::from(stay), (here + phase) % (4 * phase));
                assert_eq!(
                    cross as isize,
                    here as isize + lattice.cross_offset[here / lattice.plane_len]
                );
                assert_eq!(usize::from(cross) / phase, usize::from(stay) / phase);
                match lattice[site].partner {
                    Some(partner) => assert_eq!(lattice.exits(partner), [cross, stay]),
                    None => assert_eq!(lattice[cross].square, GridSquare::default()),
                }
            }
        }
    }
}
