//! The look: a quiet dark panel with one warm accent, so that the colours on screen are the scene's.

use eframe::egui::{self, Color32, CornerRadius, FontId, Frame, Margin, Stroke, TextStyle, vec2};

pub(super) const BACKDROP: Color32 = Color32::from_rgb(14, 15, 18);
const PANEL: Color32 = Color32::from_rgb(24, 26, 31);
const CONTROL: Color32 = Color32::from_rgb(40, 43, 51);
pub(super) const TEXT: Color32 = Color32::from_rgb(222, 225, 232);
pub(super) const FAINT: Color32 = Color32::from_rgb(142, 148, 162);
pub(super) const ACCENT: Color32 = Color32::from_rgb(245, 184, 82);
pub(super) const TROUBLE: Color32 = Color32::from_rgb(255, 122, 112);

pub(super) fn apply(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        style.text_styles.extend([
            (TextStyle::Body, FontId::proportional(13.5)),
            (TextStyle::Button, FontId::proportional(13.5)),
            (TextStyle::Small, FontId::proportional(11.5)),
            (TextStyle::Monospace, FontId::monospace(12.0)),
        ]);
        style.spacing.item_spacing = vec2(5.0, 6.0);
        style.spacing.button_padding = vec2(7.0, 3.0);
        style.spacing.slider_rail_height = 4.0;
        style.spacing.indent = 16.0;
        style.spacing.interact_size = vec2(52.0, 20.0);
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        visuals.panel_fill = PANEL;
        visuals.window_fill = PANEL;
        visuals.extreme_bg_color = BACKDROP;
        visuals.selection.bg_fill = Color32::from_rgb(112, 84, 36);
        visuals.selection.stroke = Stroke::new(1.0, Color32::from_rgb(255, 226, 170));
        visuals.slider_trailing_fill = true;
        visuals.indent_has_left_vline = false;
        visuals.weak_text_color = Some(FAINT);
        visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.5 };
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = TEXT;
        widgets.noninteractive.bg_stroke.color = CONTROL;
        widgets.inactive.fg_stroke.color = TEXT;
        widgets.inactive.bg_fill = CONTROL.gamma_multiply(1.3);
        widgets.inactive.weak_bg_fill = CONTROL;
        for state in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active, &mut widgets.open] {
            state.corner_radius = CornerRadius::same(4);
        }
    });
}

pub(super) fn panel() -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin::symmetric(14, 12))
}

/// For what floats over the picture.
pub(super) fn card() -> Frame {
    Frame::new()
        .fill(Color32::from_rgba_unmultiplied(14, 15, 18, 215))
        .corner_radius(8)
        .inner_margin(Margin::symmetric(12, 9))
}
