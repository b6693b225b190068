//! Making the link that the Share dialog shows.

use life_sim::LinkKind;

use super::Controller;
use crate::dialogs::{Dialog, ShareForm};
use crate::page;

impl Controller {
    /// A model is shared from its start, unless the user has worked on its world.
    pub(super) fn share(&mut self) {
        let kind = if self.frame.has_own_start() && !self.frame.unsaved { LinkKind::Model } else { LinkKind::World };
        self.make_link(kind);
    }

    pub(super) fn make_link(&mut self, kind: LinkKind) {
        self.dialog = Some(Dialog::Share(ShareForm { kind, link: None }));
        self.ask(
            move |simulation| simulation.link(kind).map(|fragment| (fragment, simulation.generation())),
            move |this, link| {
                if let Some(Dialog::Share(form)) = &mut this.dialog
                    && form.kind == kind
                {
                    form.link = Some(link.map(|(fragment, generation)| (page::address() + &fragment, generation)));
                }
            },
        );
        self.wait_briefly();
    }
}
