//! Every command: how it is written, what it does, who may give it, and the function that carries it out.
//!
//! Where two usages fit a line, the earlier wins.

use strum::Display;

use super::Permission;
use super::argument::{Handler, Placeholder};
use super::call::{Answer, Call};
use super::handlers::{
    blocks, build, checks, counters, debugger, entities, files, hands, items, measure, questions, time, viewer,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
pub enum Topic {
    Blocks,
    Build,
    Hands,
    Time,
    Viewer,
    Checks,
    Debugger,
    Measure,
    Files,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Right {
    /// Tells nothing that a player could not see, so even guests who may only look can give it.
    Anyone,
    /// Reads the world, or moves the viewer.
    Look,
    /// Changes what all viewers share.
    Edit,
    /// Edits from a file on this machine.
    ReadFiles,
    WriteFiles,
    /// Replaces the definitions from files on this machine.
    Reload,
}

impl Right {
    pub(super) fn needs(self) -> Permission {
        match self {
            Self::Anyone => Permission::Look,
            Self::Look => Permission::Inspect,
            Self::Edit | Self::ReadFiles | Self::WriteFiles | Self::Reload => Permission::Edit,
        }
    }
}

pub struct Command {
    pub topic: Topic,
    /// Also the grammar.
    pub usage: &'static str,
    pub summary: &'static str,
    pub(super) right: Right,
    /// What the usage's upper-case words mean to the handler.
    pub(super) placeholders: fn() -> Vec<Placeholder>,
    pub(super) run: fn(&mut Call<'_>) -> Answer,
}

/// The commands, by topic.
pub fn help() -> &'static [Command] {
    COMMANDS
}

macro_rules! commands {
    ($($topic:ident { $($right:ident $usage:literal $summary:literal => $run:path,)* })*) => {
        &[$($(Command {
            topic: Topic::$topic,
            usage: $usage,
            summary: $summary,
            right: Right::$right,
            placeholders: || $run.placeholders(),
            run: |call| $run.handle(call),
        },)*)*]
    };
}

pub(super) static COMMANDS: &[Command] = commands! {
    Blocks {
        Edit "setblock X Y Z BLOCK [strict|destroy|keep|replace]"
            "Writes a block, then updates it and its neighbours" => blocks::setblock,
        Edit "fill [X1 Y1 Z1 X2 Y2 Z2] BLOCK [destroy|hollow|outline|keep|replace] [strict]"
            "Writes a box of blocks" => blocks::fill,
        Edit "fill [X1 Y1 Z1 X2 Y2 Z2] BLOCK replace PATTERN [destroy|hollow|outline] [strict]"
            "Writes over the matching blocks in a box" => blocks::fill,
        Edit "clone [X1 Y1 Z1 X2 Y2 Z2] X Y Z [strict] [replace|masked] [normal|force|move]"
            "Copies or moves a box, with its lowest corner at X Y Z" => blocks::clone,
        Edit "clone [X1 Y1 Z1 X2 Y2 Z2] X Y Z [strict] filtered PATTERN [normal|force|move]"
            "Copies or moves the matching blocks of a box" => blocks::clone,
        Edit "paste [X Y Z] [masked]" "Writes what was copied, with its lowest corner at X Y Z" => build::paste,
        ReadFiles "paste FILE [X Y Z] [masked]"
            "Writes a structure file as it stood, with its lowest corner at X Y Z" => blocks::paste,
        ReadFiles "paste X Y Z FILE [masked]" "The same" => blocks::paste,
        Edit "item replace block X Y Z SLOT with ITEM [N]"
            "Puts items into a slot, such as container.0; air empties it" => items::replace,
        Look "data get block X Y Z [PATH]" "Tells a block's data, or a part of it" => items::get_data,
        Edit "data merge block X Y Z DATA" "Changes the tags given of a block's data" => items::merge_data,
        Edit "undo" "Takes back your last edit" => debugger::undo,
        Edit "redo" "Makes the edit that you last undid again" => debugger::redo,
    }
    Build {
        Look "copy [X1 Y1 Z1 X2 Y2 Z2]" "Copies a box, with its contents and entities" => build::copy,
        Edit "cut [X1 Y1 Z1 X2 Y2 Z2]" "Copies a box and empties it" => build::cut,
        Edit "move [X1 Y1 Z1 X2 Y2 Z2] DX DY DZ" "Moves a box, and selects it there" => build::shift,
        Edit "move [X1 Y1 Z1 X2 Y2 Z2] [N] [up|down|north|south|east|west]"
            "The same by N cells, that way or the way you look" => build::shift,
        Edit "stack [X1 Y1 Z1 X2 Y2 Z2] N DX DY DZ [masked]"
            "Repeats a box N more times, each that far from the last" => build::stack,
        Edit "stack [X1 Y1 Z1 X2 Y2 Z2] [N] [up|down|north|south|east|west] [masked]"
            "The same end to end, that way or the way you look" => build::stack,
        Edit "rotate [X1 Y1 Z1 X2 Y2 Z2] [DEGREES]"
            "Turns a box clockwise, keeping its lowest corner" => build::turn_box,
        Look "rotate clipboard [DEGREES]" "Turns what was copied" => build::turn_clipboard,
        Edit "mirror [X1 Y1 Z1 X2 Y2 Z2] x|z" "Swaps east and west in a box, or north and south" => build::turn_box,
        Look "mirror clipboard x|z" "Mirrors what was copied" => build::turn_clipboard,
        Edit "replace [X1 Y1 Z1 X2 Y2 Z2] PATTERN [with] BLOCK"
            "Swaps blocks in a box, keeping the properties that both have" => build::replace,
        Edit "turn X Y Z [back]" "Faces a block the next way that it can face" => build::turn_block,
        Look "parts [X1 Y1 Z1 X2 Y2 Z2] [contents]" "Lists the items needed to build a box" => build::parts,
    }
    Hands {
        Edit "place X Y Z BLOCK [up|down|north|south|east|west] [upper]"
            "Places a block as a player would, clicking that face" => hands::place,
        Edit "mine X Y Z [TOOL]" "Breaks a block as a player would, with its drops" => hands::mine,
        Edit "use X Y Z" "Right-clicks a block" => hands::use_block,
        Edit "use X Y Z ITEM [up|down|north|south|east|west] [sneak]"
            "Right-clicks that face of a block while holding an item" => hands::use_item,
        Edit "summon KIND [X Y Z] [DATA]" "Adds an entity, with the game's data" => entities::summon,
        Edit "kill TARGETS" "Removes the entities that a selector picks, such as `@e[type=item]`" => entities::kill,
        Edit "give [@s|@p] ITEM [N]" "Puts a block, a tool or any item into your hand" => hands::give,
    }
    Time {
        Edit "tick freeze" "Stops time" => time::freeze,
        Edit "tick unfreeze" "Lets time run" => time::unfreeze,
        Edit "tick step|sprint [N]" "Runs one tick, or N" => time::step,
        Edit "tick step|sprint stop" "Ends a long step" => time::stop_stepping,
        Edit "tick rate N" "Sets the ticks a second" => time::rate,
        Edit "tick back [N]" "Rewinds one tick, or N" => time::back,
        Edit "tick goto N" "Goes to a tick in the history" => time::goto,
        Edit "tick schedule X Y Z N [PRIORITY] [fluid]"
            "Gives a block or its fluid a tick in N, as a save can" => time::schedule,
        Look "tick [query]" "Tells the tick, the rate and how far the history reaches" => time::query_tick,
        Edit "time set|add T" "Sets the time of day: ticks, day, noon, night or midnight" => time::set_time,
        Anyone "time [query] [daytime|gametime|day]" "Tells the time of day and the weather" => time::query_time,
        Edit "weather KIND [N]" "Sets the weather, for N ticks" => time::weather,
        Edit "gamerule NAME VALUE" "Sets a game rule" => time::set_rule,
        Look "gamerule [NAME]" "Tells one game rule, or all" => time::query_rules,
    }
    Viewer {
        Look "tp|teleport [@s|@p] X Y Z [YAW PITCH]" "Moves your feet there" => viewer::teleport,
        Look "tp|teleport [@s|@p] X Y Z facing X1 Y1 Z1" "The same, looking at a point" => viewer::teleport,
        Look "execute in DIMENSION run tp [@s|@p] X Y Z [YAW PITCH]"
            "Goes to a place that F3+C copied in the game" => viewer::teleport_across,
        Look "goto|tp VIEWER" "Goes to another viewer, or to where a save left a player, in any dimension" => viewer::goto,
        Anyone "say TEXT" "Speaks to every viewer" => viewer::say,
        Edit "gamemode MODE [@s|@p]" "Chooses how you break and place: creative, survival, adventure or spectator" => viewer::gamemode,
        Look "find entity|--entity KIND" "Finds the nearest of an entity" => questions::find_entity,
        Look "find entity|--entity KIND with|--with TEXT" "The same, for those whose data mentions it" => questions::find_entity,
        Look "find item|--item ITEM" "Finds who and what holds an item, at any depth" => questions::find_item,
        Look "find item|--item ITEM with|--with TEXT" "The same, for such items as mention it" => questions::find_item,
        Look "find PATTERN" "Finds the nearest of a block" => viewer::find,
        Look "find PATTERN with|--with TEXT" "The same, for those whose data or items mention it" => viewer::find,
        Look "players [TEXT]" "Lists a save's players, or shows what one has" => questions::players,
        Look "chunks [COLUMN]" "Lists the chunks that have the most entities, or of another column" => questions::chunks,
        Look "changes" "Lists what differs from the world given to `--compare`" => questions::changes,
        Look "places" "Lists bookmarks, players, beds, structures and portals" => questions::places,
        Look "bookmark remove TEXT" "Forgets a bookmark" => questions::remove_bookmark,
        Look "bookmark TEXT" "Names the place where you stand" => questions::bookmark,
        Look "only [PATTERN...]" "Draws only these blocks, or all again" => viewer::only,
        Look "select X1 Y1 Z1 X2 Y2 Z2" "Selects a box, for the commands that name none" => viewer::select,
        Look "select none" "Selects nothing" => viewer::select,
        Look "dimension DIMENSION" "Takes you to another dimension" => viewer::dimension,
        Look "dimension" "Lists the dimensions" => viewer::dimensions,
        Look "seed" "Tells the seed of a generated world" => viewer::seed,
        Anyone "help [COMMAND]" "Lists the commands, or the forms of one" => viewer::help,
        Anyone "quit|exit" "Leaves" => viewer::quit,
    }
    Checks {
        Look "expect X Y Z PATTERN" "Checks that the cell holds that block" => checks::expect_block,
        Look "expect X Y Z not PATTERN" "Checks that it holds another" => checks::expect_block,
        Look "expect some|no [X1 Y1 Z1 X2 Y2 Z2] PATTERN" "Checks that some cell of the box holds it, or none" => checks::expect_in_box,
        Edit "mark" "Remembers every cell, for `expect changed`" => checks::mark,
        Look "expect changed N" "Checks that exactly N cells differ from the last `mark`" => checks::expect_changed,
        Look "expect entity KIND X Y Z within D" "Checks that one is within D of that exact point on every axis" => entities::expect_near,
        Look "expect entities KIND N" "Checks that there are exactly N" => entities::expect_count,
        Edit "hash" "Tells a digest of the loaded cells and everything in flight" => checks::hash,
    }
    Debugger {
        Look "inspect X Y Z" "Describes a cell, and what the rules would do to it" => debugger::inspect,
        Look "why X Y Z" "Traces a cell's last change back to its root, or finds where the signal to it stopped" => debugger::why,
        Look "why TARGETS" "Traces what last set an entity moving back to its root" => entities::why,
        Look "why not X Y Z" "Looks for what kept a cell from ending otherwise, even if it did change" => debugger::why_not,
        Look "bodies" "Lists the creatures, dropped items and falling blocks" => entities::bodies,
        Look "entities [TARGETS]" "Lists the loaded entities, or describes one" => entities::list,
        Edit "break X Y Z [becomes PATTERN] [rule RULE]" "Stops time when the cell changes" => debugger::add_break,
        Edit "break X1 Y1 Z1 X2 Y2 Z2 [becomes PATTERN] [rule RULE]"
            "Stops time when a cell in the box changes" => debugger::add_break,
        Edit "break becomes PATTERN [rule RULE]" "Stops time when any cell becomes that block" => debugger::add_break,
        Edit "break rule RULE" "Stops time when the rule fires" => debugger::add_break,
        Look "break [list]" "Lists the breakpoints" => debugger::list_breaks,
        Edit "break clear [N]" "Removes one breakpoint, or all" => debugger::clear_breaks,
        Look "log [X1 Y1 Z1 X2 Y2 Z2] [rule RULE] [last N]" "Tells the latest events" => debugger::log,
        Look "history" "Tells how far the history reaches, and its size" => debugger::history,
        Edit "history N" "Limits the history to N megabytes" => debugger::limit_history,
    }
    Measure {
        Edit "watch X Y Z [state|power|items]" "Follows a cell, and tells its values so far" => measure::watch,
        Edit "watch add NAME [X Y Z] [state|power|items]"
            "The same under a name, for that cell or the selected one" => measure::watch,
        Look "watch [list]" "Tells the values of every watched cell" => measure::list_watches,
        Edit "unwatch [X Y Z]" "Stops following one cell, or all" => measure::unwatch,
        Edit "unwatch NAME" "Removes a named watch" => measure::unwatch,
        Edit "bus add NAME [X1 Y1 Z1 X2 Y2 Z2] [BITS] [reversed]"
            "Names evenly spaced cells as one number, lowest bit first" => measure::add_bus,
        Edit "bus set NAME VALUE" "Flips a bus's levers" => measure::set_bus,
        Edit "bus remove NAME" "Removes a bus" => measure::unwatch,
        Look "bus [list]" "Tells the value of every bus" => measure::list_buses,
        Look "bus NAME" "Tells the value of one" => measure::tell_bus,
        Look "expect bus NAME VALUE" "Checks the value of a bus or a named watch" => measure::expect_bus,
        Edit "counter add NAME X Y Z" "Makes a hopper count and discard what it receives" => counters::add_counter,
        Edit "counter reset NAME" "Starts its count and its clock again" => counters::reset_counter,
        Edit "counter remove NAME" "Makes it a plain hopper again" => counters::remove_counter,
        Look "counter [list]" "Lists the counters" => counters::list_counters,
        Look "counter NAME" "Tells what it has counted, and how many items that is an hour" => counters::tell_counter,
    }
    Files {
        WriteFiles "log [X1 Y1 Z1 X2 Y2 Z2] [rule RULE] FILE" "Writes the events as JSON lines, or the watches as a .vcd" => files::write_log,
        WriteFiles "save [FILE]" "Writes a .hbw world, a .scene reproduction, or a .schem, .litematic or .nbt" => files::save,
        WriteFiles "save FILE replace" "The same, in place of a .schem, .litematic or .nbt that exists" => files::save,
        Reload "reload" "Reads the packs again" => files::reload,
    }
};
