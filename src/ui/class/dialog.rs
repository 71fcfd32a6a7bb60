//! The questions on starting, joining and ending a class.

use egui::{Context, TextEdit, Ui};

use super::ClassCommand;
use crate::{
    class::{Code, Link, Settings, USUAL_PORT},
    ui::{
        files::text_field,
        prompt::{Prompt, Reply},
        theme::{self, Palette},
        widgets,
    },
};

/// Each with why what was typed will not do.
pub enum Dialog {
    Start { public_url: String, listen: String, refusal: Option<String> },
    Join { link: String, refusal: Option<String> },
    End,
}

impl Dialog {
    pub fn start() -> Self {
        Self::Start { public_url: String::new(), listen: format!("127.0.0.1:{USUAL_PORT}"), refusal: None }
    }

    pub fn join(link: String) -> Self {
        Self::Join { link, refusal: None }
    }

    /// `Some` once it is closed.
    pub fn show(&mut self, ctx: &Context) -> Option<Option<ClassCommand>> {
        let reply = self.prompt().show(ctx, |ui, id| match self {
            Self::Start { public_url, listen, refusal } => {
                widgets::hint(ui, "The address at which students reach the proxy or the tunnel");
                let entered = text_field(ui, id.with("public"), "Public address", public_url);
                widgets::hint(ui, "The address and the port to listen on");
                let field =
                    TextEdit::singleline(listen).font(theme::mono()).margin(6).desired_width(f32::INFINITY);
                let is_left = widgets::name(&ui.add(field), "Listen on").lost_focus();
                say(ui, refusal);
                entered || (is_left && ui.input(|input| input.key_pressed(egui::Key::Enter)))
            }
            Self::Join { link, refusal } => {
                let entered = text_field(ui, id.with("link"), "Link", link);
                say(ui, refusal);
                entered
            }
            Self::End => false,
        })?;
        let (command, refusal) = match (self, reply) {
            (Self::Start { public_url, listen, refusal }, Reply::Yes) => {
                (settings(public_url, listen), refusal)
            }
            (Self::Join { link, refusal }, Reply::Yes) => {
                (link.parse().map(ClassCommand::Join).map_err(|why| why.to_string()), refusal)
            }
            (Self::End, Reply::Yes) => return Some(Some(ClassCommand::End)),
            _ => return Some(None),
        };
        *refusal = command.as_ref().err().cloned();
        command.ok().map(Some)
    }

    fn prompt(&self) -> Prompt {
        match self {
            Self::Start { .. } => Prompt::new(
                "Start behind a proxy or a tunnel",
                "This is for a network that keeps laptops apart, and for an encrypted link. Set the proxy or the \
                 tunnel up first; the manual's page on live classes says how.",
                ["Start the class", "", "Cancel"],
            ),
            Self::Join { .. } => Prompt::new(
                "Join a class",
                "Type the link that the teacher shows. The teacher sees none of your work until you share it.",
                ["Join", "", "Cancel"],
            ),
            Self::End => Prompt::new(
                "End the class?",
                "The link stops working. Students keep what they have, and answers that you have not collected are \
                 kept in a folder.",
                ["End it", "", "Cancel"],
            ),
        }
    }
}

fn say(ui: &mut Ui, refusal: &Option<String>) {
    if let Some(why) = refusal {
        widgets::paragraph(ui, &format!("That will not do: {why}."), theme::body(), Palette::of(ui).error);
    }
}

fn settings(public_url: &str, listen: &str) -> Result<ClassCommand, String> {
    let no_address = |_| format!("`{listen}` is not an address and a port, such as `127.0.0.1:{USUAL_PORT}`");
    let listen = listen.trim().parse().map_err(no_address)?;
    let public_url = Some(public_url.trim().to_owned()).filter(|url| !url.is_empty());
    if let Some(url) = &public_url {
        Link::new(url, Code::random().map_err(|why| why.to_string())?).map_err(|why| why.to_string())?;
    }
    Ok(ClassCommand::Start(Some(Settings { listen, public_url })))
}
