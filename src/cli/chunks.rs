//! `halfblock chunks`.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::listing::{Listing, outcome};
use super::options::{Common, ground_area, is_vacant};
use super::output::stdout;
use super::{Status, note};
use crate::audit::chunks::{self, Column, Filter, Row};
use crate::audit::{DimensionReader, Scope, players};
use crate::command::with_pack_hint;
use crate::geom::BlockBox;
use crate::render::map::{ChunkValues, Layer};
use crate::session::Session;
use crate::text::{self, printable};
use crate::world::find::Wanted;
use crate::world::records::Tally;

#[derive(clap::Args)]
#[group(skip)]
#[command(override_usage = "halfblock chunks [OPTIONS] <WORLD>")]
#[command(after_help = "\
The columns are x, z, bytes, inhabited, saved, entities, block_entities and blocks.

Examples:
  halfblock chunks /srv/minecraft --sort entities --limit 10
  halfblock chunks /srv/minecraft --count-block hopper --sort blocks --limit 10
  halfblock chunks /srv/minecraft --where 'inhabited<1m' --where 'saved>90d' --selection trim.csv")]
pub struct Args {
    /// A save, a structure, a scene or a .hbw file
    world: PathBuf,
    /// Order by this column, largest first
    #[arg(long, value_name = "COLUMN")]
    sort: Option<String>,
    /// Keep the chunks of which this is true, such as 'entities>100' or 'inhabited<5m'; 'saved>30d' is over 30 days ago (repeatable)
    #[arg(long = "where", value_name = "COLUMN<N")]
    filters: Vec<String>,
    /// Count these blocks in the column `blocks`; a `*` stands for anything (repeatable)
    #[arg(long, value_name = "PATTERN")]
    count_block: Vec<String>,
    /// Keep the chunks that reach between these corners
    #[arg(long, value_name = "X1,Z1,X2,Z2", allow_hyphen_values = true, value_parser = ground_area)]
    area: Option<BlockBox>,
    /// Keep only the first N
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    /// Print CSV, for a spreadsheet
    #[arg(long)]
    csv: bool,
    /// Write the chunks that are kept as a selection that MCA Selector imports
    #[arg(long, value_name = "FILE")]
    selection: Option<PathBuf>,
}

pub fn run(args: &Args, common: &Common) -> Result<Status> {
    ensure!(!(args.csv && common.json), "choose one of `--csv` and `--json`");
    let column = |typed: &str| {
        if args.count_block.iter().any(|counted| counted == typed) { Ok(Column::Blocks) } else { Column::parse(typed) }
    };
    let sort = args.sort.as_deref().map(column).transpose()?;
    let filters: Vec<_> =
        args.filters.iter().map(|typed| Filter::parse(typed, jiff::Timestamp::now())).try_collect()?;
    let uses = |column| sort == Some(column) || filters.iter().any(|filter| filter.column == column);
    ensure!(!uses(Column::Blocks) || !args.count_block.is_empty(), "the column `blocks` needs --count-block PATTERN");
    if let Some(path) = &args.selection {
        ensure!(may_hold_selection(path), "{} exists and is not a selection, so it is not replaced", path.display());
    }
    let mut session = super::load::open(Some(&args.world), common)?;
    let reader = DimensionReader::of(&session);
    let parse = |text: &String| {
        Wanted::parse_in(&*reader.source, text, &reader.registry).map_err(|error| with_pack_hint(error).at(text, 0))
    };
    let counted: Vec<_> = args.count_block.iter().map(parse).try_collect()?;

    let (mut listing, mut rows, mut names) = (Listing::new("reading chunks"), Vec::new(), FxHashSet::default());
    let most = args.limit.map_or(usize::MAX, NonZeroUsize::get);
    let mut unknown = 0;
    let mut keep = |mut row: Row| {
        unknown += u64::from(filters.iter().any(|filter| row.value(filter.column).is_none()));
        // A million rows have a few dozen names between them.
        for (name, _) in
            [&mut row.record.entities.commonest, &mut row.record.block_entities.commonest].into_iter().flatten()
        {
            names.insert(std::sync::Arc::clone(name));
            name.clone_from(names.get(&**name).expect("it was just added"));
        }
        rows.extend(filters.iter().all(|filter| filter.admits(&row)).then_some(row));
        if rows.len() > most.saturating_mul(2).max(1 << 16) {
            chunks::sort(&mut rows, sort, most);
        }
        Ok(true)
    };
    let scope = Scope { area: args.area, nearest_to: None };
    outcome(chunks::list(&reader, scope, &counted, |report| listing.hear(report, |_, row| keep(row))))?;
    chunks::sort(&mut rows, sort, most);

    if let Some(path) = &args.selection {
        let line = |out: &mut dyn Write, Row { pos, .. }: &Row| {
            writeln!(out, "{};{};{};{}", pos.x >> 5, pos.z >> 5, pos.x, pos.z)
        };
        crate::output::write(path, |out| rows.iter().try_for_each(|row| line(out, row)))?;
    }
    if common.json {
        rows.iter().try_for_each(|row| listing.json(&row.json()))?;
    } else if args.csv {
        print_csv(&rows, !counted.is_empty())?;
    } else if args.selection.is_none() {
        print_table(&rows, !counted.is_empty(), &mut listing)?;
    }
    listing.finish()?;
    super::load::warn(&mut session);
    if unknown > 0 {
        let chunks = text::counted(unknown, "chunk");
        note(format_args!("warning: left out {chunks}, for which the save does not record what a filter asks about"));
    }
    if let Some(path) = &args.selection {
        note(format_args!(
            "selected {} of {} in {}",
            text::counted(rows.len(), "chunk"),
            printable(&reader.name),
            printable(&path.to_string_lossy())
        ));
    }
    Ok(Status::Done)
}

/// The numbers that an overlay of the map shows.
pub fn values(session: &Session, area: BlockBox, layer: Layer) -> io::Result<ChunkValues> {
    let (mut values, mut listing) = (ChunkValues::default(), Listing::new("reading chunks"));
    let mut take = |_: &mut Listing, row: Row| {
        values.add(row.pos, layer.of_record(&row.record).unwrap_or(0));
        Ok(true)
    };
    let scope = Scope { area: Some(area), nearest_to: None };
    outcome(chunks::list(&DimensionReader::of(session), scope, &[], |report| listing.hear(report, &mut take)))?;
    listing.finish().map(|()| values)
}

/// One slip of the Tab key must not cost anyone another file.
fn may_hold_selection(path: &Path) -> bool {
    let is_selection = |text: String| text.chars().all(|character| "0123456789-;\r\n".contains(character));
    is_vacant(path) || text::read(path).is_ok_and(is_selection)
}

fn print_table(rows: &[Row], has_blocks: bool, listing: &mut Listing) -> io::Result<()> {
    let cells = |row: &Row| {
        let (record, middle) = (&row.record, row.pos.origin() + 8);
        [
            format!("{} {}", row.pos.x, row.pos.z),
            format!("{} {}", middle.x, middle.z),
            record.bytes.to_string(),
            row.time_inhabited(),
            record.saved.map_or_else(|| "unknown".to_owned(), |time| players::date(time.into())),
            record.entities.total.to_string(),
            record.block_entities.total.to_string(),
            row.blocks.unwrap_or(0).to_string(),
        ]
    };
    let head = ["CHUNK", "AT X Z", "BYTES", "INHABITED", "SAVED (UTC)", "ENTITIES", "BLOCK_ENTITIES", "BLOCKS"];
    let wider = |widths: [usize; 8], cells: [String; 8]| std::array::from_fn(|at| widths[at].max(cells[at].len()));
    let widths = rows.iter().map(cells).fold(head.map(str::len), wider);
    let mut line = |cells: [String; 8], last: &str| {
        let shown = cells.iter().zip(widths).take(7 + usize::from(has_blocks));
        listing.line(format!("{}  {last}", shown.map(|(cell, width)| format!("{cell:>width$}")).join("  ")).trim_end())
    };
    line(head.map(String::from), "MOSTLY")?;
    rows.iter().try_for_each(|row| line(cells(row), &row.commonest()))
}

fn print_csv(rows: &[Row], has_blocks: bool) -> Result<()> {
    let columns = [
        Column::X,
        Column::Z,
        Column::Bytes,
        Column::Inhabited,
        Column::Saved,
        Column::Entities,
        Column::BlockEntities,
    ];
    let columns = columns.into_iter().chain(has_blocks.then_some(Column::Blocks)).collect_vec();
    let mut out = csv::Writer::from_writer(stdout());
    let names = ["commonest_entity", "commonest_block_entity"].map(String::from);
    out.write_record(columns.iter().map(ToString::to_string).chain(names))?;
    for row in rows {
        let numbers =
            columns.iter().map(|column| row.value(*column).map(|value| value.to_string()).unwrap_or_default());
        let name = |tally: &Tally| tally.commonest.as_ref().map(|(name, _)| text::csv_text(name)).unwrap_or_default();
        out.write_record(numbers.chain([&row.record.entities, &row.record.block_entities].map(name)))?;
    }
    Ok(out.flush()?)
}
