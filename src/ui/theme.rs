//! Fonts, colours and spacing, for the dark and the light theme.

use egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Stroke, TextStyle, Theme,
    Ui, vec2,
};

use crate::{class::PageStyle, glsl::Severity};

/// The fonts that a class's page has too.
static TEXT_FONTS: [(&str, &[u8]); 3] = [
    ("regular", include_bytes!("../../assets/fonts/Inter-Regular.otf")),
    ("bold", include_bytes!("../../assets/fonts/Inter-SemiBold.otf")),
    ("mono", include_bytes!("../../assets/fonts/JetBrainsMono-Regular.ttf")),
];

pub const HEADER_HEIGHT: f32 = 31.0;
pub const CELL_HEIGHT: f32 = 24.0;
pub const CELL_GAP: f32 = 2.0;
pub const PADDING: f32 = 12.0;
pub const RADIUS: CornerRadius = CornerRadius::same(3);

pub fn body() -> FontId {
    FontId::proportional(13.0)
}

pub fn small() -> FontId {
    FontId::proportional(12.0)
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

pub fn mono() -> FontId {
    FontId::monospace(12.5)
}

pub fn math(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("math".into()))
}

pub struct Palette {
    pub bar: Color32,
    pub panel: Color32,
    pub cell: Color32,
    pub hover: Color32,
    pub line: Color32,
    pub strong: Color32,
    pub text: Color32,
    pub weak: Color32,
    pub faint: Color32,
    pub accent: Color32,
    pub button: Color32,
    pub error: Color32,
    pub warning: Color32,
    pub success: Color32,
    /// What a lesson's step points at.
    pub spotlight: Color32,
    pub keyword: Color32,
    pub type_name: Color32,
    pub number: Color32,
    pub built_in: Color32,
    /// Hues that stay apart under colour blindness; the first two differ the most.
    attributes: [Color32; 7],
}

const fn rgb(hex: u32) -> Color32 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

const DARK: Palette = Palette {
    bar: rgb(0x16181d),
    panel: rgb(0x1c1f26),
    cell: rgb(0x282c35),
    hover: rgb(0x353a46),
    line: rgb(0x0d0e11),
    strong: rgb(0xffffff),
    text: rgb(0xd9dde5),
    weak: rgb(0x98a0b0),
    faint: rgb(0x7a8394),
    accent: rgb(0x7c9cff),
    button: rgb(0x4867d6),
    error: rgb(0xff8076),
    warning: rgb(0xf0c35a),
    success: rgb(0x6fd68a),
    spotlight: rgb(0xff7df0),
    keyword: rgb(0xc7a0f7),
    type_name: rgb(0x74d6bb),
    number: rgb(0xe6d38a),
    built_in: rgb(0xaebdf0),
    attributes: [
        rgb(0x68c1f2),
        rgb(0xf2b03d),
        rgb(0xf291c8),
        rgb(0x7fdc7a),
        rgb(0xf0e868),
        rgb(0xb0a4ff),
        rgb(0xff9466),
    ],
};

const LIGHT: Palette = Palette {
    bar: rgb(0xeef0f4),
    panel: rgb(0xfcfcfd),
    cell: rgb(0xeaedf2),
    hover: rgb(0xd9dee7),
    line: rgb(0xd0d5de),
    strong: rgb(0x000000),
    text: rgb(0x23272f),
    weak: rgb(0x545c6b),
    faint: rgb(0x6d7585),
    accent: rgb(0x3559d9),
    button: rgb(0x3f60d6),
    error: rgb(0xc4281c),
    warning: rgb(0x946200),
    success: rgb(0x17742f),
    spotlight: rgb(0xc713b4),
    keyword: rgb(0x7a35c2),
    type_name: rgb(0x08755d),
    number: rgb(0x7c6500),
    built_in: rgb(0x3b4c94),
    attributes: [
        rgb(0x0567a6),
        rgb(0xa35a00),
        rgb(0xb02a7c),
        rgb(0x1d7524),
        rgb(0x6e6a00),
        rgb(0x5b46cf),
        rgb(0xb83d0b),
    ],
};

/// A projector washes greys out, so these two keep hardly any.
const DARK_CONTRAST: Palette = Palette {
    bar: rgb(0x14161b),
    panel: rgb(0x000000),
    cell: rgb(0x262a33),
    hover: rgb(0x414857),
    line: rgb(0x6b7385),
    text: rgb(0xffffff),
    weak: rgb(0xdde2ec),
    faint: rgb(0xbcc4d3),
    accent: rgb(0x9db5ff),
    ..DARK
};

const LIGHT_CONTRAST: Palette = Palette {
    panel: rgb(0xffffff),
    cell: rgb(0xe2e6ed),
    hover: rgb(0xc8cfdb),
    line: rgb(0x5c6472),
    text: rgb(0x000000),
    weak: rgb(0x1d2129),
    faint: rgb(0x3b424f),
    accent: rgb(0x1c3fbf),
    button: rgb(0x2445bd),
    warning: rgb(0x744c00),
    keyword: rgb(0x5f1aa8),
    type_name: rgb(0x005a46),
    number: rgb(0x5c4a00),
    built_in: rgb(0x233480),
    attributes: [
        rgb(0x004e85),
        rgb(0x824400),
        rgb(0x94145f),
        rgb(0x0b5c12),
        rgb(0x535000),
        rgb(0x422bb5),
        rgb(0x962c00),
    ],
    ..LIGHT
};

impl Palette {
    pub fn of(ui: &Ui) -> &'static Self {
        let mut palettes = [&LIGHT, &DARK_CONTRAST, &LIGHT_CONTRAST].into_iter();
        palettes.find(|palette| palette.panel == ui.visuals().panel_fill).unwrap_or(&DARK)
    }

    /// For marks on the picture, which get a dark backing in either theme.
    pub fn over_picture() -> &'static Self {
        &DARK
    }

    /// The colour of an attribute's row, everywhere that it appears.
    pub fn attribute(&self, row: usize) -> Color32 {
        self.attributes[row % self.attributes.len()]
    }

    /// A background that belongs to `color`.
    pub fn tint(&self, color: Color32) -> Color32 {
        self.panel.lerp_to_gamma(color, 0.14)
    }

    /// The same background, for what is in focus.
    pub fn lit(&self, color: Color32) -> Color32 {
        self.panel.lerp_to_gamma(color, 0.38)
    }

    pub fn severity(&self, severity: Severity) -> Color32 {
        match severity {
            Severity::Error => self.error,
            Severity::Warning => self.warning,
            Severity::Note => self.weak,
        }
    }

    fn css_variables(&self) -> String {
        macro_rules! named {
            ($($field:ident)+) => { [$((stringify!($field).to_owned(), self.$field)),+] };
        }
        let fields = named!(bar panel cell hover line strong text weak faint accent error warning success spotlight keyword type_name number built_in);
        let attributes =
            self.attributes.into_iter().enumerate().map(|(row, color)| (format!("attribute{row}"), color));
        fields
            .into_iter()
            .chain(attributes)
            .map(|(name, color)| format!("--{name}: {}; ", color.to_hex()))
            .collect()
    }
}

pub fn page_style() -> PageStyle {
    PageStyle { dark: DARK.css_variables(), light: LIGHT.css_variables(), fonts: TEXT_FONTS }
}

pub fn install(ctx: &Context) {
    ctx.set_fonts(fonts());
    set_contrast(ctx, false);
}

pub fn set_contrast(ctx: &Context, is_high: bool) {
    ctx.style_mut_of(Theme::Dark, |style| apply(style, if is_high { &DARK_CONTRAST } else { &DARK }));
    ctx.style_mut_of(Theme::Light, |style| apply(style, if is_high { &LIGHT_CONTRAST } else { &LIGHT }));
}

fn fonts() -> FontDefinitions {
    let [regular, bold_face, mono] = TEXT_FONTS;
    let files: [(&str, &[u8]); 5] = [
        regular,
        bold_face,
        mono,
        ("math", include_bytes!("../../assets/fonts/STIXTwoMath-Regular.ttf")),
        ("clipboard", include_bytes!("../../assets/fonts/NotoEmoji-Clipboard.ttf")),
    ];
    let families = [
        (FontFamily::Proportional, ["regular", "mono", "math", "clipboard"]),
        (bold(0.0).family, ["bold", "mono", "math", "clipboard"]),
        (FontFamily::Monospace, ["mono", "regular", "math", "clipboard"]),
        (math(0.0).family, ["math", "regular", "mono", "clipboard"]),
    ];
    FontDefinitions {
        font_data: files.map(|(name, bytes)| (name.to_owned(), FontData::from_static(bytes).into())).into(),
        families: families.map(|(family, names)| (family, names.map(str::to_owned).into())).into(),
    }
}

fn apply(style: &mut egui::Style, palette: &Palette) {
    style.text_styles = [
        (TextStyle::Small, small()),
        (TextStyle::Body, body()),
        (TextStyle::Button, body()),
        (TextStyle::Heading, bold(19.0)),
        (TextStyle::Monospace, mono()),
    ]
    .into();
    style.interaction.selectable_labels = false;
    style.url_in_tooltip = true;

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(8.0, 6.0);
    spacing.button_padding = vec2(9.0, 3.0);
    spacing.interact_size = vec2(36.0, CELL_HEIGHT);
    spacing.menu_margin = 6.into();
    spacing.tooltip_width = 360.0;
    spacing.slider_rail_height = 4.0;
    spacing.scroll.dormant_handle_opacity = 0.35;

    let visuals = &mut style.visuals;
    // Hinting would be a third of our own work before the first picture.
    visuals.text_options.font_hinting = false;
    visuals.panel_fill = palette.panel;
    visuals.window_fill = palette.panel;
    visuals.window_stroke = Stroke::new(1.0, palette.hover);
    visuals.extreme_bg_color = palette.bar;
    visuals.code_bg_color = palette.cell;
    visuals.weak_text_color = Some(palette.weak);
    visuals.hyperlink_color = palette.accent;
    visuals.error_fg_color = palette.error;
    visuals.warn_fg_color = palette.warning;
    visuals.selection.bg_fill = palette.panel.lerp_to_gamma(palette.accent, 0.35);
    visuals.selection.stroke = Stroke::new(1.0, palette.strong);
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.5 };
    visuals.indent_has_left_vline = false;
    visuals.text_cursor.stroke = Stroke::new(2.0, palette.accent);
    // A blinking cursor would keep an idle window repainting.
    visuals.text_cursor.blink = false;

    let widgets = &mut visuals.widgets;
    for (state, fill, text) in [
        (&mut widgets.noninteractive, palette.panel, palette.text),
        (&mut widgets.inactive, palette.cell, palette.text),
        (&mut widgets.hovered, palette.hover, palette.strong),
        (&mut widgets.active, palette.hover, palette.strong),
        (&mut widgets.open, palette.hover, palette.strong),
    ] {
        (state.bg_fill, state.weak_bg_fill, state.fg_stroke.color) = (palette.hover, fill, text);
        (state.bg_stroke, state.corner_radius, state.expansion) = (Stroke::NONE, RADIUS, 0.0);
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, palette.hover);
}
