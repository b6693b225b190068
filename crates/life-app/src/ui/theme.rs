//! Colours, type and spacing.

use egui::{Color32, CornerRadius, FontId, Margin, Shadow, Stroke, Style, TextStyle, Theme, Visuals, vec2};

pub(crate) struct Palette {
    pub(crate) panel: Color32,
    /// Cards and windows.
    pub(crate) raised: Color32,
    /// Text fields, lists and plots.
    pub(crate) sunken: Color32,
    control: Color32,
    hovered: Color32,
    pub(crate) line: Color32,
    pub(crate) text: Color32,
    pub(crate) strong: Color32,
    pub(crate) weak: Color32,
    pub(crate) accent: Color32,
    pub(crate) on_accent: Color32,
    /// Behind whatever is chosen.
    pub(crate) chosen: Color32,
    pub(crate) warning: Color32,
    pub(crate) error: Color32,
    /// Outside a bounded world.
    pub(crate) backdrop: Color32,
    pub(crate) edge: Color32,
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

const DARK: Palette = Palette {
    panel: rgb(0x1a1d21),
    raised: rgb(0x23272c),
    sunken: rgb(0x121417),
    control: rgb(0x30353c),
    hovered: rgb(0x3d444d),
    line: rgb(0x33383f),
    text: rgb(0xd9dde2),
    strong: rgb(0xffffff),
    weak: rgb(0x959da8),
    accent: rgb(0x93dd7c),
    on_accent: rgb(0x12200e),
    chosen: rgb(0x35502f),
    warning: rgb(0xf2bb55),
    error: rgb(0xff7b72),
    backdrop: rgb(0x0e1012),
    edge: rgb(0x69737f),
};

const LIGHT: Palette = Palette {
    panel: rgb(0xf3f4f1),
    raised: rgb(0xffffff),
    sunken: rgb(0xfbfcfa),
    control: rgb(0xe0e3dd),
    hovered: rgb(0xd0d5cc),
    line: rgb(0xcfd3cb),
    text: rgb(0x16191c),
    strong: rgb(0x000000),
    weak: rgb(0x555d66),
    accent: rgb(0x277327),
    on_accent: rgb(0xffffff),
    chosen: rgb(0xc3e3b8),
    warning: rgb(0x9a6200),
    error: rgb(0xc62b23),
    backdrop: rgb(0xdcdfd9),
    edge: rgb(0x6c747d),
};

impl Palette {
    pub(crate) fn of(ctx: &egui::Context) -> &'static Self {
        if ctx.theme() == Theme::Dark { &DARK } else { &LIGHT }
    }
}

pub(crate) fn install_styles(ctx: &egui::Context) {
    for (theme, palette) in [(Theme::Dark, &DARK), (Theme::Light, &LIGHT)] {
        ctx.style_mut_of(theme, |style| {
            measure(style);
            paint(&mut style.visuals, palette);
        });
    }
    // The size of the interface is a setting.
    ctx.options_mut(|options| options.zoom_with_keyboard = false);
}

fn measure(style: &mut Style) {
    style.text_styles.extend([
        (TextStyle::Small, FontId::proportional(12.0)),
        (TextStyle::Body, FontId::proportional(14.0)),
        (TextStyle::Button, FontId::proportional(14.0)),
        (TextStyle::Heading, FontId::proportional(18.0)),
        (TextStyle::Monospace, FontId::monospace(12.0)),
    ]);
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.35;
    style.animation_time = 0.08;
    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(6.0, 6.0);
    spacing.button_padding = vec2(8.0, 3.0);
    spacing.interact_size = vec2(40.0, 24.0);
    spacing.window_margin = Margin::same(16);
    spacing.menu_margin = Margin::same(6);
    spacing.slider_rail_height = 4.0;
    spacing.tooltip_width = 320.0;
    spacing.combo_height = 360.0;
    spacing.scroll.dormant_handle_opacity = 0.35;
}

fn paint(visuals: &mut Visuals, palette: &Palette) {
    if !visuals.dark_mode {
        // The font is thin, and dark on light it looks thinner still.
        visuals.text_options.color_transfer_function = egui::epaint::FontColorTransferFunction::Gamma(0.7);
    }
    visuals.panel_fill = palette.panel;
    visuals.window_fill = palette.raised;
    visuals.extreme_bg_color = palette.sunken;
    visuals.faint_bg_color = palette.raised;
    visuals.window_stroke = Stroke::new(1.0, palette.line);
    visuals.window_corner_radius = CornerRadius::same(8);
    visuals.popup_shadow = Shadow { offset: [0, 3], blur: 12, spread: 0, color: Color32::from_black_alpha(60) };
    visuals.weak_text_color = Some(palette.weak);
    (visuals.warn_fg_color, visuals.error_fg_color) = (palette.warning, palette.error);
    visuals.hyperlink_color = palette.accent;
    visuals.selection.bg_fill = palette.chosen;
    visuals.selection.stroke = Stroke::new(1.0, palette.strong);
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = egui::style::HandleShape::Circle;
    // A blinking cursor would keep an untouched window drawing.
    visuals.text_cursor.blink = false;
    visuals.text_cursor.stroke.color = palette.accent;

    let widgets = &mut visuals.widgets;
    for (widget, fill, ink) in [
        (&mut widgets.noninteractive, palette.panel, palette.text),
        (&mut widgets.inactive, palette.control, palette.text),
        (&mut widgets.hovered, palette.hovered, palette.strong),
        (&mut widgets.active, palette.hovered, palette.strong),
        (&mut widgets.open, palette.control, palette.strong),
    ] {
        (widget.bg_fill, widget.weak_bg_fill, widget.fg_stroke) = (fill, fill, Stroke::new(1.2, ink));
        (widget.bg_stroke, widget.corner_radius, widget.expansion) = (Stroke::NONE, CornerRadius::same(5), 0.0);
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, palette.line);
}
