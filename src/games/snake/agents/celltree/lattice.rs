//! The board as one-way streets, on which every square has at most two exits.
//!
//! Even rows run right and odd rows left; even columns run up and odd ones down. From any square
//! the snake can *stay* in its 2×2 block or *cross* to the next. A square's *partner* is the
//! diagonal neighbour that has the same two exits, so if one of a pair has taken an exit, the other
//! is left with just the second.
//!
//! The shortest loops are the *faces*: the four squares of a block, the four round a corner where
//! blocks meet, and the rim of the board. Every square lies on one block and on one other face.

use crate::games::snake::grid::{Direction, Grid, Square};

/// A square's number on the lattice.
///
/// Every loop's length is a multiple of four, so squares fall into four *phases*, which any walk
/// meets in turn. Each phase takes up two *planes*, one for each colour of a chequerboard of
/// blocks. All squares of a plane then find their exits at the same offsets, as vector code needs.
pub(super) type Site = u16;

/// Places in a pair of exits.
pub(super) const STAY: usize = 0;
pub(super) const CROSS: usize = 1;

/// Planes are worked on in whole vectors of this many sites.
pub(super) const VECTOR: usize = 16;

#[derive(Clone, Copy, Default)]
pub(super) struct Junction {
    pub square: Square,
    xy: [i16; 2],
    /// On the rim, the crossing exit may be a site off the board.
    pub exits: [Site; 2],
    pub partner: Option<Site>,
    /// For each way of arriving here, the rest of the face that it brings the head on to:
    /// staying reaches a new corner, and crossing a new block. The rim is not listed.
    pub faces: [[Site; 3]; 2],
    /// On the rim: the sum of [`Lattice::sweep`] plus 1 over the steps from the top left to here.
    pub along_rim: Option<i32>,
}

pub(super) struct Lattice {
    junctions: Vec<Junction>,
    site_of: Vec<Site>,
    /// The sites that are on the board.
    pub sites: Vec<Site>,
    /// Sites in a plane, margins included.
    pub plane: usize,
    /// The sites at each end of a plane that are all off the board.
    pub margin: usize,
    /// For each plane, the distance from a site to its crossing exit.
    pub cross_offset: [isize; 8],
    /// [`Junction::along_rim`] after a whole lap.
    pub rim_lap: i32,
}

impl std::ops::Index<Site> for Lattice {
    type Output = Junction;

    fn index(&self, site: Site) -> &Junction {
        &self.junctions[usize::from(site)]
    }
}

impl Lattice {
    /// The board's size must be even.
    pub fn new(grid: Grid) -> Self {
        let blocks = grid.size() / 2;
        // With an odd number of blocks to a row, a block's colour is the parity of its number.
        let row = (blocks + 1) | 1;
        let margin = row / 2 + 2;
        let plane = (blocks * row).div_ceil(2).next_multiple_of(VECTOR) + 2 * margin;
        let site = |[x, y]: [i16; 2]| {
            let block = isize::from(y >> 1) * row as isize + isize::from(x >> 1);
            let block = (2 * margin).strict_add_signed(block);
            let clockwise = [[0, 1], [3, 2]][(y & 1) as usize][(x & 1) as usize];
            let phase = (clockwise + 2 * block) % 4;
            ((2 * phase + block % 2) * plane + block / 2) as Site
        };
        let mut cross_offset = [0; 8];
        for xy in (0..8).map(|index| [index % 4, index / 4]) {
            let [here, there] = [xy, exits(xy)[CROSS]].map(site);
            cross_offset[usize::from(here) / plane] = there as isize - here as isize;
        }
        let mut lattice = Self {
            junctions: vec![Junction::default(); 8 * plane],
            site_of: grid.table(0),
            sites: Vec::with_capacity(grid.area()),
            plane,
            margin,
            cross_offset,
            rim_lap: 0,
        };
        let is_on_board =
            |xy: &[i16; 2]| xy.iter().all(|&at| (0..grid.size() as i16).contains(&at));
        for square in grid.squares() {
            let xy = grid.xy(square).map(|at| at as i16);
            let (here, [stay, cross]) = (site(xy), exits(xy));
            let partner = [0, 1].map(|axis| stay[axis] + cross[axis] - xy[axis]);
            let faces = [CROSS, STAY].map(|exit| {
                let mut at = xy;
                [(); 3].map(|()| {
                    at = exits(at)[exit];
                    if is_on_board(&at) { site(at) } else { here }
                })
            });
            let partner = is_on_board(&partner).then(|| site(partner));
            let exits = [stay, cross].map(site);
            lattice.junctions[usize::from(here)] = Junction {
                square,
                xy,
                exits,
                partner,
                faces,
                along_rim: None,
            };
            lattice.site_of[square.index()] = here;
            lattice.sites.push(here);
        }
        lattice.walk_rim(grid);
        lattice
    }

    fn walk_rim(&mut self, grid: Grid) {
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
                self.junctions[usize::from(from)].along_rim = Some(self.rim_lap);
                self.rim_lap += self.sweep(from, self.site(square)) + 1;
            }
        }
    }

    pub fn site(&self, square: Square) -> Site {
        self.site_of[square.index()]
    }

    /// The sites that have this one as an exit.
    pub fn entrances(&self, site: Site) -> impl Iterator<Item = Site> {
        let [.., behind] = self[site].faces[CROSS];
        [Some(behind), self[behind].partner].into_iter().flatten()
    }

    /// A table with `value` for every site, on the board or off it.
    pub fn table<T: Clone>(&self, value: T) -> Vec<T> {
        vec![value; self.junctions.len()]
    }

    /// One term of the shoelace formula: round a clockwise loop, these add up to twice its area.
    pub fn sweep(&self, from: Site, to: Site) -> i32 {
        let ([ax, ay], [bx, by]) = (self[from].xy, self[to].xy);
        i32::from(ax * by - ay * bx)
    }
}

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
            let lattice = Lattice::new(Grid::new(size));
            let phase = 2 * lattice.plane;
            for &site in &lattice.sites {
                let (here, [stay, cross]) = (usize::from(site), lattice[site].exits);
                assert_eq!(usize::from(stay), (here + phase) % (4 * phase));
                assert_eq!(
                    cross as isize,
                    here as isize + lattice.cross_offset[here / lattice.plane]
                );
                assert_eq!(usize::from(cross) / phase, usize::from(stay) / phase);
                match lattice[site].partner {
                    Some(partner) => assert_eq!(lattice[partner].exits, [cross, stay]),
                    None => assert_eq!(lattice[cross].square, Square::default()),
                }
            }
        }
    }
}
