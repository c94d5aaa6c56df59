//! A font of strokes, laid out as Shadertoy's: 16 by 16 cells from the top left, with the letter in red, the
//! gradient of the distance to it in green and blue, and that distance in alpha, where 0.5 is its edge.

use glam::{Vec2, Vec4};
use std::sync::LazyLock;

/// The characters from `!` to `~`, parted by spaces. A character is strokes parted by `/`, and a stroke is points of
/// two digits: x from 0 to 4, and y from 0 to 8 with the baseline at 2.
const STROKES: &str = "2824/2222 1817/3837 1217/3237/0444/0646 473818070615354443321203/2821 0248/0707/4343 \
    4206071828370403122244 2826 38272332 18272312 2723/0644/0446 2723/0545 232211 0545 2222 0248 \
    120307183847433212/0347 172822/1232 07183847460242 07183847463525/354443321203 32380444 480805354443321203 \
    381807031232434435150504 084812 15060718384746351504031232434435 123243473818070615354546 2323/2626 2626/232211 \
    470543 0444/0646 074503 07183847462524/2222 3212030718384744242646 022842/1535 02083847463505/3544433202 \
    4738180703123243 02082846442202 48080242/0535 480802/0535 47381807031232434525 0208/4248/0545 1838/2822/1232 \
    4843321203 0208/4804/1542 080242 0208254842 02084248 120307183847433212 02083847463505 120307183847433212/2441 \
    02083847463505/2542 473818070615354443321203 0848/2822 080312324348 082248 0812253248 0248/0842 082548/2522 \
    08480242 38181232 0842 18383212 062846 0141 1827 16364542/441403123243 0802/0516364543321203 4536160503123243 \
    4842/4536160503123243 04444536160503123242 48382722/1646 4641301001/4536160503123243 0802/0516364542 \
    162622/1232/2828 263631201001/3838 0802/4603/2442 182822/1232 0206/05162522/25364542 0206/0516364542 \
    120305163645433212 0006/0516364543321203 4046/4536160503123243 0206/04263645 4616051434433202 18132242/0636 \
    0603123243/4642 062246 0612243246 0246/0642 0622/461000 06460242 38272615242332 2821 18272635242312 05163445";

/// One step of the grid, and a stroke's half width, in cells.
const STEP: Vec2 = Vec2::new(0.085, 0.088);
const HALF_WIDTH: f32 = 0.035;

/// The straight lines of each character, in cells from its cell's bottom left.
static LINES: LazyLock<Vec<Vec<[Vec2; 2]>>> = LazyLock::new(|| {
    let point =
        |&[x, y]: &[u8; 2]| 0.5 + (Vec2::new(f32::from(x - b'0'), f32::from(y - b'0')) - Vec2::new(2.0, 4.7)) * STEP;
    let lines = |stroke: &str| {
        let points = Vec::from_iter(stroke.as_bytes().as_chunks().0.iter().map(point));
        Vec::from_iter(points.array_windows().copied())
    };
    STROKES.split_whitespace().map(|character| character.split('/').flat_map(lines).collect()).collect()
});

/// The texel at a point from 0 to 1, in a texture that is `side` texels wide.
pub(super) fn color(point: Vec2, side: u32) -> Vec4 {
    let cell = (point * 16.0).as_uvec2();
    let inside = point * 16.0 - cell.as_vec2();
    let code = (15 - cell.y) * 16 + cell.x;
    let mut away = Vec2::new(0.5 + HALF_WIDTH, 0.0);
    for &[from, to] in LINES.get(code.wrapping_sub(b'!'.into()) as usize).into_iter().flatten() {
        let along = ((inside - from).dot(to - from) / (to - from).length_squared().max(1e-9)).clamp(0.0, 1.0);
        let from_line = inside - from.lerp(to, along);
        if from_line.length_squared() < away.length_squared() {
            away = from_line;
        }
    }
    let distance = away.length() - HALF_WIDTH;
    let gradient = away.normalize_or_zero();
    Vec4::new(0.5 - distance * side as f32 / 16.0, 0.5 + 0.5 * gradient.x, 0.5 - 0.5 * gradient.y, 0.5 + distance)
}
