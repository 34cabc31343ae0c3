//! Tests move generation against published perft counts, and against a simple square-by-square
//! generator.

use super::super::board::DarkSquare;
use super::super::position::Piece;
use super::super::testing::{RULES, position, random_positions};
use super::*;

/// A move's path, and the position that it leads to.
type PlainMove = (Vec<DarkSquare>, Position);
/// The simple generator's board, indexed by row and column.
type PieceGrid = [[Option<Piece>; 8]; 8];

/// The legal moves, found square by square without bitboards.
fn plain_moves(position: Position, rules: CheckersRules) -> Vec<PlainMove> {
    let mut board = PieceGrid::default();
    for square in DarkSquare::all() {
        *cell(&mut board, square) = position.piece_on(square);
    }
    let mut captures = Vec::new();
    let mut steps = Vec::new();
    for from in DarkSquare::all() {
        let mut board = board;
        let Some(piece) = cell(&mut board, from).take_if(|piece| piece.side == position.turn)
        else {
            continue;
        };
        plain_jumps(board, piece, vec![from], rules, &mut captures);
        for to in directions(piece).filter_map(|direction| towards(from, direction, 1)) {
            if cell(&mut board, to).is_none() {
                steps.push(finish_move(board, piece, vec![from, to]));
            }
        }
    }
    if captures.is_empty() || rules == CheckersRules::Simple {
        captures.extend(steps);
    }
    captures
}

/// Adds to `found` every complete capture that begins with `path`. `board` lacks the moving piece.
fn plain_jumps(
    board: PieceGrid,
    piece: Piece,
    path: Vec<DarkSquare>,
    rules: CheckersRules,
    found: &mut Vec<PlainMove>,
) {
    let at = path[path.len() - 1];
    let found_before = found.len();
    if rules == CheckersRules::Simple && path.len() > 1 {
        found.push(finish_move(board, piece, path));
        return;
    }
    for direction in directions(piece) {
        let (Some(over), Some(to)) = (towards(at, direction, 1), towards(at, direction, 2)) else {
            continue;
        };
        let mut board = board;
        let jumped = cell(&mut board, over).take();
        if jumped.is_some_and(|jumped| jumped.side != piece.side) && cell(&mut board, to).is_none()
        {
            plain_jumps(board, piece, [&path[..], &[to]].concat(), rules, found);
        }
    }
    if found.len() == found_before && path.len() > 1 {
        found.push(finish_move(board, piece, path));
    }
}

/// Finishes a move: puts the piece on the last square of `path`, and crowns it on the king row.
fn finish_move(mut board: PieceGrid, piece: Piece, path: Vec<DarkSquare>) -> PlainMove {
    let to = path[path.len() - 1];
    let king = piece.king || to.row == if piece.side == Colour::Black { 7 } else { 0 };
    *cell(&mut board, to) = Some(Piece { king, ..piece });
    let mut after = Position::empty_board(piece.side.other());
    for square in DarkSquare::all() {
        if let Some(piece) = *cell(&mut board, square) {
            after.place(square, piece);
        }
    }
    (path, after)
}

fn cell(board: &mut PieceGrid, square: DarkSquare) -> &mut Option<Piece> {
    &mut board[usize::from(square.row)][usize::from(square.column)]
}

/// The (row, column) directions in which a piece may move.
fn directions(piece: Piece) -> impl Iterator<Item = (i8, i8)> {
    let directions = [(1, -1), (1, 1), (-1, -1), (-1, 1)].into_iter();
    directions.filter(move |(down, _)| piece.king || (*down == 1) == (piece.side == Colour::Black))
}

/// The square `distance` steps from `from` in one direction, if it is on the board.
fn towards(from: DarkSquare, (down, right): (i8, i8), distance: i8) -> Option<DarkSquare> {
    DarkSquare::at(
        from.row.checked_add_signed(down * distance)?,
        from.column.checked_add_signed(right * distance)?,
    )
}

fn plain_perft(position: Position, rules: CheckersRules, depth: u32) -> u64 {
    match depth {
        0 => 1,
        _ => plain_moves(position, rules)
            .iter()
            .map(|(_, next)| plain_perft(*next, rules, depth - 1))
            .sum(),
    }
}

#[test]
fn the_fast_generator_equals_the_plain_one() {
    for position in random_positions(20_000) {
        for rules in RULES {
            let moves = position.moves(rules);
            let mut fast: Vec<_> = moves
                .iter()
                .map(|&legal| (legal.path(), position.after(legal)))
                .collect();
            let mut plain = plain_moves(position, rules);
            fast.sort_by(|a, b| a.0.cmp(&b.0));
            plain.sort_by(|a, b| a.0.cmp(&b.0));
            assert_eq!(fast, plain, "{position} {rules:?}");
            assert_eq!(
                position.count_moves(rules) as usize,
                plain.len(),
                "{position} {rules:?}"
            );
            assert_eq!(position.can_move(), !plain.is_empty(), "{position}");
        }
    }
}

#[test]
fn perft_equals_a_plain_count() {
    for position in random_positions(100).chain([Position::START]) {
        for rules in RULES {
            assert_eq!(
                perft(position, rules, 3),
                plain_perft(position, rules, 3),
                "{position} {rules:?}"
            );
        }
    }
}

#[test]
fn perft_from_the_start_matches_aart_biks_table() {
    let published = [
        1,
        7,
        49,
        302,
        1_469,
        7_361,
        36_768,
        179_740,
        845_931,
        3_963_680,
        18_391_564,
        85_242_128,
        388_623_673,
    ];
    for (depth, leaves) in (0..).zip(published) {
        assert_eq!(
            perft(Position::START, CheckersRules::English, depth),
            leaves,
            "depth {depth}"
        );
    }
}

#[test]
fn perft_matches_the_reference_in_awkward_positions() {
    let leaves_at_depths_1_4_and_8 = [
        // Branching multi-jump; any complete branch is legal (no longest-capture rule).
        ("B:W6,7,14,15,22,23,24,32:B2,4", [4, 537, 333_605]),
        // King's circular capture back to its own square; both directions counted.
        ("B:W14,15,22,23,32:BK10,1", [2, 36, 2_718]),
        // Man crowned by a jump must stop (22x31 and not on to 24).
        ("B:W26,27,21:B22,1", [1, 26, 4_112]),
        // A king passing through the king row must go on (22x31x24).
        ("B:W26,27,21:BK22,1", [1, 12, 433]),
        // Colour to move has a piece but is blocked: no moves.
        ("W:W29:B22,25,21", [0, 0, 0]),
        // Kings only; no draw rule inside perft.
        ("B:WK29,K30,K31,K32:BK1,K2,K3,K4", [7, 2_500, 11_288_295]),
        // Men do not capture or move backwards.
        ("B:W14,15,30:B18,1", [4, 228, 23_472]),
        // Men capture kings.
        ("B:WK14,K23,30:B9,1", [1, 16, 840]),
        // Two routes from 2 to 18 capture different pieces (2x18 is ambiguous).
        ("B:W6,7,14,15,32:B2,12", [2, 188, 54_529]),
        // Twelve kings: long move list.
        (
            "B:WK29:BK6,K7,K8,K14,K15,K16,K22,K23,K24,K1,K2,K3",
            [32, 446, 716_214],
        ),
    ];
    for (fen, leaves) in leaves_at_depths_1_4_and_8 {
        assert_eq!(
            [1, 4, 8].map(|depth| perft(position(fen), CheckersRules::English, depth)),
            leaves,
            "{fen}"
        );
    }
}

fn moves(fen: &str, rules: CheckersRules) -> String {
    let mut moves: Vec<_> = position(fen)
        .moves(rules)
        .iter()
        .map(Move::to_string)
        .collect();
    moves.sort();
    moves.join(" ")
}

#[test]
fn a_man_crowned_by_a_jump_stops() {
    let before = position("B:W26,27:B22");
    assert_eq!(moves("B:W26,27:B22", CheckersRules::English), "22x31");
    assert_eq!(
        before.after(before.moves(CheckersRules::English)[0]),
        position("W:W27:BK31")
    );
}

#[test]
fn captures_are_forced_and_go_to_the_end_but_need_not_be_the_longest() {
    for (fen, legal) in [
        ("W:W18:B6,14", "18x9x2"),
        ("W:W29:B21,22,25", ""),
        ("B:W29:B21,22,25", "22-26 25-30"),
        ("B:W11,19,27:B7", "7x16x23x32"),
        ("B:W16,23:B11,K26", "11x20 26x19x12"),
        ("B:W18:B1,14", "14x23"),
        ("B:W6,7,14,15:B2", "2x11x18 2x9x18"),
    ] {
        assert_eq!(moves(fen, CheckersRules::English), legal, "{fen}");
    }
}

#[test]
fn simple_captures_are_optional_and_single() {
    assert_eq!(moves("B:W11,19,27:B7", CheckersRules::Simple), "7-10 7x16");
}
