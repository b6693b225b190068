//! The rules, species and patterns that there are to choose from.

use std::collections::HashSet;

use life_sim::{Entry, Frame, Library, Listing, Species};

use super::Example;

pub(crate) struct Catalogue {
    pub(crate) library: Library,
    pub(crate) listing: Listing,
    /// The models that are not among the shipped examples.
    pub(crate) own_models: Vec<Example>,
    species: Vec<Species>,
    /// Counts the times that files may have come or gone.
    pub(crate) disk_changes: u64,
}

impl Catalogue {
    pub(crate) fn new(library: Library) -> Self {
        library.advise_on_unknown_rules(match life_host::IS_BROWSER {
            true => "open its rule file first, or drop both files on the page",
            false => "on the Library page, choose Folders and add the folder of rules that has it",
        });
        let species = readable_species(&library, &library.species());
        Self { library, listing: Listing::default(), own_models: Vec::new(), species, disk_changes: 0 }
    }

    pub(crate) fn update(&mut self, listing: Listing) {
        self.species = readable_species(&self.library, &listing.species);
        self.own_models = listing.models.iter().map(Example::of_model).filter(Example::is_own).collect();
        // A file that has only been opened is no reason to make every picture again.
        self.listing.recent.clone_from(&listing.recent);
        self.disk_changes += u64::from(self.listing != listing);
        self.listing = listing;
    }

    /// The species that have a tool, in the order of their keys: the model's, the library's, then the world's others.
    pub(crate) fn tool_species<'a>(&'a self, frame: &'a Frame) -> Vec<&'a Species> {
        let in_world = |name: &str| frame.species.iter().find(|species| species.name() == name);
        let listed = frame.model.iter().flat_map(|model| model.species()).filter_map(|listed| in_world(listed.name()));
        let known = self.species.iter().map(|known| in_world(known.name()).unwrap_or(known));
        let mut seen = HashSet::new();
        listed.chain(known).chain(&frame.species).filter(|species| seen.insert(species.name())).collect()
    }
}

/// A broken file says what is wrong when the user adds it to the world.
fn readable_species(library: &Library, entries: &[Entry]) -> Vec<Species> {
    entries.iter().filter_map(|entry| library.one_species(&entry.name).ok()).collect()
}
