//! What a window tells shaders of the mouse, the keyboard and the clock. No file holds it.

use glam::Vec2;

/// The name of the texture that holds [`Keyboard::rows`].
pub const KEYBOARD: &str = "shadelab/keyboard";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Live {
    /// The last one, if there has been one.
    pub drag: Option<Drag>,
    pub keyboard: Keyboard,
    /// The year, the month from 0, the day from 1, and the seconds since midnight.
    pub date: Option<[f32; 4]>,
}

/// A press of the mouse's button. Positions run from 0 to 1, from the picture's bottom left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drag {
    pub start: Vec2,
    pub last: Vec2,
    pub is_held: bool,
    /// Whether no frame has been drawn since it began.
    pub is_new: bool,
}

/// Keys by their JavaScript codes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Keyboard {
    held: Vec<u8>,
    pressed: Vec<u8>,
    toggled: Vec<u8>,
}

impl Keyboard {
    pub fn set(&mut self, code: u8, is_down: bool) {
        if is_down && !self.held.contains(&code) {
            self.held.push(code);
            self.pressed.push(code);
            match self.toggled.iter().position(|&known| known == code) {
                Some(index) => _ = self.toggled.remove(index),
                None => self.toggled.push(code),
            }
        }
        self.held.retain(|&known| is_down || known != code);
    }

    pub fn release_all(&mut self) {
        self.held.clear();
    }

    /// For each code: whether it is held, whether it was pressed for this frame, and whether it is toggled on. A key
    /// that was tapped between two frames counts as held for one.
    pub fn rows(&self) -> [[bool; 256]; 3] {
        let mut rows = [[false; 256]; 3];
        for (row, codes) in [(0, &self.held), (0, &self.pressed), (1, &self.pressed), (2, &self.toggled)] {
            for &code in codes {
                rows[row][usize::from(code)] = true;
            }
        }
        rows
    }
}

impl Live {
    /// Forgets what holds for one frame only.
    pub fn end_frame(&mut self) {
        self.keyboard.pressed.clear();
        if let Some(drag) = &mut self.drag {
            drag.is_new = false;
        }
    }
}
