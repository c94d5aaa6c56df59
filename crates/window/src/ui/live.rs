//! Passes the mouse, the keys and the clock on to the shaders that read them.

use super::App;
use eframe::egui::{self, Event, Key, Pos2, Rect, Response};
use glam::Vec2;
use shadelab_scene::Drag;

/// The `keyCode` that a browser gives a key.
fn key_code(key: Key) -> Option<u8> {
    let name = key.name();
    Some(match key {
        Key::Backspace => 8,
        Key::Tab => 9,
        Key::Enter => 13,
        Key::ShiftLeft | Key::ShiftRight => 16,
        Key::ControlLeft | Key::ControlRight => 17,
        Key::AltLeft | Key::AltRight => 18,
        Key::CapsLock => 20,
        Key::Escape => 27,
        Key::Space => 32,
        Key::PageUp => 33,
        Key::PageDown => 34,
        Key::End => 35,
        Key::Home => 36,
        Key::ArrowLeft => 37,
        Key::ArrowUp => 38,
        Key::ArrowRight => 39,
        Key::ArrowDown => 40,
        Key::Insert => 45,
        Key::Delete => 46,
        Key::Semicolon | Key::Colon => 186,
        Key::Equals | Key::Plus => 187,
        Key::Comma => 188,
        Key::Minus => 189,
        Key::Period => 190,
        Key::Slash | Key::Questionmark => 191,
        Key::Backtick => 192,
        Key::OpenBracket | Key::OpenCurlyBracket => 219,
        Key::Backslash | Key::Pipe => 220,
        Key::CloseBracket | Key::CloseCurlyBracket => 221,
        Key::Quote => 222,
        _ if let &[letter_or_digit] = name.as_bytes() => letter_or_digit,
        _ => 111 + name.strip_prefix('F')?.parse::<u8>().ok().filter(|&number| number <= 24)?,
    })
}

/// The local date as Shadertoy gives it.
pub(super) fn date() -> [f32; 4] {
    let now = jiff::Zoned::now().datetime();
    let seconds = now.time().duration_since(jiff::civil::Time::midnight()).as_secs_f32();
    [now.year().into(), f32::from(now.month()) - 1.0, now.day().into(), seconds]
}

impl App {
    /// Gives all keys but the shortcuts to a shader that reads the keyboard.
    pub(super) fn feed_keys(&mut self, context: &egui::Context) {
        let keyboard = &mut self.lab.scene.live.keyboard;
        context.input_mut(|input| {
            if !input.focused {
                keyboard.release_all();
            }
            input.events.retain(|event| {
                let Event::Key { key, pressed, modifiers, .. } = *event else { return true };
                let is_shortcut = modifiers.command && matches!(key, Key::S | Key::P | Key::Q);
                if let Some(code) = key_code(key).filter(|_| !is_shortcut || !pressed) {
                    keyboard.set(code, pressed);
                }
                is_shortcut
            });
        });
    }

    /// Follows a press on the picture, which is shown in `rect`.
    pub(super) fn feed_mouse(&mut self, response: &Response, rect: Rect) {
        let share = |at: Pos2| {
            let from_top = (at - rect.min) / rect.size();
            Vec2::new(from_top.x, 1.0 - from_top.y).clamp(Vec2::ZERO, Vec2::ONE)
        };
        let origin = response.ctx.input(|input| input.pointer.press_origin());
        let drag = &mut self.lab.scene.live.drag;
        if let Some(at) = response.interact_pointer_pos().map(share) {
            if drag.is_none_or(|drag| !drag.is_held) {
                *drag = Some(Drag { start: origin.map_or(at, share), last: at, is_held: true, is_new: true });
            }
            *drag = drag.map(|drag| Drag { last: at, ..drag });
        }
        if let Some(drag) = drag {
            drag.is_held = response.is_pointer_button_down_on();
        }
    }
}
