//! What the prompt shows when it opens, and `/help`.

use super::Session;
use super::slash::{SLASHES, Slash};
use crate::cli::style::{CHANGE, FAINT, HEADING, NAME, PLAIN, STRONG, paint};
use crate::cli::{Done, list, sheet};
use crate::words::{compare, shortened};
use crate::{Code, Diagnostic, Entry, Outline};

/// How many names of one kind the opening lists.
const LISTED: usize = 30;

const FORMS: [(&str, &str); 6] = [
    ("RULE ARGUMENTS", "Run a rule, with a word for each argument"),
    ("TABLE + 2", "Roll on a table, perhaps with a modifier"),
    ("2d6 + 1", "Roll dice, or work anything out"),
    ("STAT -= 1; next CLOCK", "Any statements of the language, parted by `;`"),
    ("Ada, Bram: …", "Say who acts"),
    ("all: …", "Everyone who is not away acts"),
];

impl Session<'_> {
    pub(super) fn welcome(&mut self, seed: Option<String>) -> Done {
        let outline = self.saved.campaign.game().ruleset().outline();
        self.tell(&paint(STRONG, outline.header.title.as_deref().unwrap_or(&self.saved.files()[0])))?;
        outline.header.about.iter().try_for_each(|about| self.tell(&paint(PLAIN, about)))?;
        self.console.line("")?;
        self.offer(&outline)?;
        let party = self.saved.campaign.members().len() as u32;
        self.console.line("")?;
        if party > 0 {
            sheet::show_in_full(self.console, &mut self.saved.campaign, 0..party, true)?;
            self.console.line("")?;
        }
        let start = if party == 0 { format!("{} adds a character. ", paint(NAME, "/new Ada")) } else { String::new() };
        self.tell(&format!("{start}Tab completes, and {} says more.", paint(NAME, "/help")))?;
        if self.is_manual {
            self.tell("Type the face of each die as it is asked for, or `roll` to have it rolled.")?;
        }
        let seed = seed.map_or(String::new(), |seed| format!(" Seed {seed}."));
        self.tell(&match self.saved.path() {
            Some(path) => paint(FAINT, format!("Every command is saved in {}.{seed}", path.display())),
            None => paint(CHANGE, "This game is not being saved: /save starts that.") + &paint(FAINT, seed),
        })?;
        Ok(self.console.line("")?)
    }

    /// The names that a command can start with.
    fn offer(&mut self, outline: &Outline) -> Done {
        let with_parameters = |entry: &Entry| {
            let parameters = entry.parameters.iter().map(|parameter| match parameter.optional {
                true => format!(" [{}]", parameter.name),
                false => format!(" {}", parameter.name),
            });
            paint(NAME, &entry.name) + &paint(FAINT, parameters.collect::<String>())
        };
        let kinds: [(&str, Vec<String>); 4] = [
            ("Rules", outline.rules.iter().map(with_parameters).collect()),
            ("Tables", outline.tables.iter().map(|table| paint(NAME, &table.entry.name)).collect()),
            ("Stats", outline.stats.iter().map(|stat| paint(NAME, &stat.name)).collect()),
            ("Time", outline.clocks.iter().map(|clock| paint(NAME, format!("next {clock}"))).collect()),
        ];
        let block = |(kind, mut names): (&str, Vec<String>)| {
            let more = names.split_off(names.len().min(LISTED)).len();
            names.extend((more > 0).then(|| paint(FAINT, format!("and {more} more"))));
            (paint(HEADING, kind), vec![names])
        };
        Ok(sheet::draw(self.console, kinds.into_iter().filter(|(_, names)| !names.is_empty()).map(block).collect())?)
    }

    pub(super) fn help(&mut self, name: &str) -> Done {
        let outline = self.saved.campaign.game().ruleset().outline();
        let row = |slash: &Slash| (paint(NAME, slash.usage()), paint(PLAIN, slash.about));
        if name.is_empty() {
            let forms = FORMS.iter().map(|(form, about)| (paint(NAME, form), paint(PLAIN, about)));
            list::section(self.console, "Commands", forms.collect())?;
            list::section(self.console, "\nThe game", SLASHES.iter().map(row).collect())?;
            self.console.line("")?;
            return self.offer(&outline);
        }
        let (mut found, mut others) = (Outline::default(), vec![]);
        let mut is_it = |own: &ecow::EcoString| {
            others.push(own.clone());
            compare(own, name).is_eq()
        };
        let mut only = |entries: Vec<Entry>| entries.into_iter().filter(|entry| is_it(&entry.name)).collect();
        (found.rules, found.stats, found.conditions) =
            (only(outline.rules), only(outline.stats), only(outline.conditions));
        (found.defines, found.modifiers) = (only(outline.defines), only(outline.modifiers));
        found.tables = outline.tables.into_iter().filter(|table| is_it(&table.entry.name)).collect();
        found.clocks = if outline.clocks.iter().any(&mut is_it) { outline.clocks } else { vec![] };
        if others.iter().any(|own| compare(own, name).is_eq()) {
            return Ok(list::show(self.console, &found)?);
        }
        let slash = Slash::named(name.trim_start_matches('/')).ok_or_else(|| {
            Diagnostic::unplaced(Code::UnknownName, format!("these rules have nothing called `{}`", shortened(name)))
                .help("`/help` alone lists what there is.")
                .suggest(name, &others)
        })?;
        let (usage, about) = row(slash);
        self.tell(&format!("{usage}  {about}"))
    }
}
