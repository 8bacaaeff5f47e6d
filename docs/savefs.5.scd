savefs(5)

# NAME

savefs - the tree of a savefs mount, and the text of its records

# THE TREE

A game file appears as a directory of the same name. Saves are recognised by
content; maps by _.hmb_ in any letter case. Nothing under _.git_ is a game, and
neither is a file such as _.\_NAME_, in which a Mac keeps another file's type.
_doc/savefs/docs/engines.md_ gives the tree of games that name their own fields,
whose keys keep their letter case, and _doc/savefs/docs/descriptions.md_ that of others.

```
rainy-sunday/game              map7.hmb/map
             squares/01 … 40            items/001 …
             players/1 …                format
             fate/1 …
             format
```

These files are _records_. Reading one gives its text; writing one changes those
bytes of the game file, with the counts, lengths and checksums that depend on
them. Records are numbered from 1 in file order, and counts are never shown.
*savefs help* _RECORD_ gives each key's meaning and range.

_game_
	*signature*, *current_player*, *group_owners* (a list).

_squares/NN_
	*owner*, *improvements*, *mortgaged* (yes or no).

_players/N_
	*name*, *squares* (a list), *assets*, *in_jail* (yes or no), *jail_card*,
	*jail_tries*, *cash*, *location*, *status* (active or bankrupt), *owes*,
	*creditor*, *token_offset*, *unused*.

_fate/N_
	*position*, *order* (a list).

_map_
	*time*, *background*, *target*. Where the header is not understood, only
	*header*, in hex.

_items/NNN_
	*type*, *x*, *y*. The names run from 001 to 999, then from 1000 on.

_format_
	How the file is spelled; see *FORMAT*. Writing it converts the file and keeps
	the values.

Any other name in a game directory is a _scratch file_: ordinary, never saved to
the game, and kept in the state directory. It may be a folder, but not a link.
*savefs check* fails if one holds a record's text, unless it is named as an
editor's backup or temporary. A record's number in another spelling, such as
_squares/7_, is refused with *EINVAL*.

Two read-only names can be opened but are not listed: _.problems_ at the root,
the text of *savefs check .* there; and _.picture.svg_ in each save and map, the
text of *savefs draw*.

Each game directory, and each directory in it that is not a list, also has an
unlisted folder _.views_. It shows all those records as _all.txt_ and _all.json_,
each list as _LIST.csv_, and a list with *x* and *y* as _LIST.tmx_ and in
_picture.svg_. All but the picture can be saved as records are; see
_doc/savefs/docs/whole-games.md_. Other names in it are scratch files. A view that
is removed comes back when the folder is listed, or another name in it changes. A
scratch file called _.views_ hides the folder.

A change that nobody wrote to a record or a view raises the *inotify*(7) events
IN_MODIFY and IN_CLOSE_WRITE for it, unless the mount is read-only. So does an
outside change within a file that passes through.

Everything else passes through, readable and writable; so does a damaged game
file. Symbolic links are shown as links. *fallocate*(2) works on such files, and
two of them can be swapped with *RENAME_EXCHANGE*. Extended attributes named _user.\*_ can be read and set on them, and on a
game directory, where they are the game file's. Access lists can be set, but are
read back only with *allow_other*.

The root's _.git_ is stored as _.savefs-git_, and the source's own _.git_ is
hidden. The name _.savefs_ and all that start with _.savefs-_ are reserved.

# RECORD TEXT

```
owner = 2
improvements = 1
mortgaged = no
```

This is the standard form: UTF-8, with one _key = value_ a line, in the order above. A value
is in double quotes only if it has outer blanks or control characters, or would
look quoted.

The same record could be typed as follows:

```
Mortgaged: false
owner=2   # Thimble
```

You may use:

- keys in any order and letter case, with - or a blank for \_, and : for =;
- any spacing, blank lines, and comment lines that start with #;
- a blank, a # and a comment after any value that is not text;
- any line ending, a byte order mark, UTF-16 with one, and decomposed accents;
- double quotes around a value, with \\\\ \\" \\t \\xNN and \\uNNNN inside;
- 1,000,000 and 1 000 000, +5, $1500, 75.0, 1E+06, and 12.5 for *cash* and *owes*;
- yes, no, true, false, 1 and 0; and lists split at blanks or commas.

A key that is left out keeps its value. A key with two different values is refused,
except in a text that is appended, made with *O_EXCL*, or packed, where the last
wins. A new record needs every key. Emptying a record changes nothing. Text that names
each key exactly once reads back as it was written; any other reads back in the
standard form.

savefs refuses:

- an unknown key, a value of the wrong kind or out of range, and conflict markers;
- 1,5 and 1.000, which are ambiguous;
- text that the file cannot hold, such as a comma in a name, a character outside
  its encoding, or a name that is too long for its field;
- a new reference to a player who does not exist;
- any edit after which the file would not read back with the same values.

A value that the file already held is never refused. If an unpacked or committed
record has 1.000, *savefs pack* and *git checkout* read it as 1, with a warning.

In text, a # is part of the value: _name = Ann # mine_ gives the name _Ann # mine_.
*savefs check* warns about that until you change the value or put it in quotes.

# SAVING

After *echo 'cash = 9000' > players/1*, the game file has the new sum. A record is
parsed, and its game file written, when it is closed or synced after
a write, or when a file is renamed onto it. An edit that changes no value leaves
the game file alone. Each writer edits a copy of its own. From a text that names
every key, only the values that differ from what that program last read or saved
are applied; so two writers, or a writer and the game, keep each other's fields.
_doc/savefs/docs/editors.md_ has the cases in which that is refused.

The game's rules apply to each edit, so that a player's *squares* follow a square's
*owner*. They do not apply to a file that is made with *O_EXCL*, as git makes each
record; *savefs check* then reports what disagrees.

A program that has a record open for reading keeps the text that it opened,
whatever happens to the record. The next open gets the newest text.

A refusal is *EBADMSG*, "Bad message":

Text that was written
	The *write*(2) that ends a bad line fails, and so does every later call on
	that descriptor; otherwise *close*(2) and *fsync*(2) fail. The text stays
	readable as a _draft_.

Text written to a file made with *O_EXCL*
	Writes never fail. *close*(2) fails only for text that is wrong in itself,
	not for text that waits on another record. Either becomes a draft.

Text that was renamed onto the record
	*rename*(2) fails, and both names are as they were.

The game file keeps a draft's last accepted values. A draft that waits on another
record is tried again after each change through the mount, unless the file has
changed outside. A draft is an error in *savefs check*; every refusal is also
logged, and leaves a note there until the record's values change.

When the disk refuses, the call fails with its errno, and written text stays as
a draft. While a game file no longer loads, its last good records stay in view
and edits are refused. While another program has it open for writing, or its
description is gone, they are refused with *EBUSY*.

# CREATING, RENAMING, REMOVING

*cp items/001 items/020* adds an item. Creating the next player or the next fate set
adds that too. Items are stored
in the order of their numbers; each keeps its number in the mount and in every
command. When another program changes a list that has gaps, its elements keep their
numbers as far as their order allows. A list without gaps stays numbered from 1.

*rm items/003* removes that item from the file, and the last fate set can go in the
same way. The last player
goes as soon as nothing refers to them. Any other record that is removed, or
renamed to a scratch name, is _missing_: the file keeps it, and *savefs check*
reports it.

savefs remembers removals until the next edit that is no removal or re-creation,
an outside change, or the end of the mount. Until then, a record that is written
again keeps its spelling and any values left out, and returns to the file if the
new text is refused. While _format_, _game_ or _map_ is missing, removals wait; if
it was removed, the remembered ones are undone. So an *rm -r* of a game that stops
halfway leaves the file whole.

A rename between record names is a write to the target and then a removal. Moving
a record out of its game directory removes it. Renaming a game directory renames
the file, and removing it removes the file.

*cp -r map7.hmb map8.hmb* makes a new map. A directory that is made through the mount
becomes a game file at the close or rename
that completes its records, or at the end of the git command that writes it. In its
_format_ only *kind* is required, and a map's name must end in _.hmb_. A game file that is copied in, or mended, becomes a
directory a second after it is closed. One that is copied into a game directory is
only a scratch file there, and *savefs check* says how to replace the game with it.

# FORMAT

```
kind = knkf
line_ending = cr
encoding = macroman
wrapper = none
```

_format_ holds all that the other records do not show, so the tree alone gives
the exact bytes. Editing other records never changes it. The optional keys appear
only where a file needs them; a text that names all the others and leaves one of
them out removes it. Text marked % has %XX escapes. A compressed file also has
*layers*, and the keys of those; *savefs help* _KEY_ explains each.

## Saves

*kind* (knkf), *line_ending* (cr, lf, crlf), *encoding* (macroman, latin1, utf-8),
*wrapper* (none, macbinary, binhex, applesingle). Optional:

*finder_type*, *finder_creator*, *finder_name* (%), *finder_flags*, *resource_fork*
	What a wrapper carries; the fork is in Base64. Wrapping a bare save gives it
	KNKF, WILD and the file's name. Unwrapping drops all five. One that is written
	for a bare save is dropped with a note.

*macbinary_header*, *macbinary_padding*, *macbinary_tail*
	In Base64: the rest of the header, with its dates; unusual padding after the
	data, behind the data's length and a colon; and unusual bytes after the
	forks, or _none_.

*binhex_intro* (%), *binhex_tail* (%), *binhex_original*
	The text before the data, or _none_, and the text after it; and, in Base64, another encoder's text,
	which is used for as long as it holds this very save.

*applesingle_header*
	In Base64: the wrapper with one byte in place of its name and of each fork,
	and without the Finder's codes.

*byte_order_mark*, *last_line_ending*, *trailing_text* (%)
	Whether UTF-8 text starts with a mark; whether the last line is ended; and
	the lines after the last fate set.

*spelling* (%)
	Entries _PLACE:WHAT=TEXT_, split by blanks. _PLACE_ is a record, _count_,
	_turn_, _positions_ or _trailing/N_. _WHAT_ is one of:

	- a key: the field as the file has it. That is used while it gives the
	  field's value, and lets an odd value through.
	- _items_ or _extra_: a line that stops early, or what follows its end.
	- _gap_, _players_ or _groups_: unusual blanks, or the spelling of a count.
	- _cr_, _lf_ or _crlf_: a line's own ending, while *line_ending* is that.

## Configurations

*kind* (cnfg), and the keys of a save for its line endings, encoding and wrapper.
*line_ending* may also be _mixed_; see _doc/savefs/docs/containers.md_.

## Maps

*kind* (hmb), *byte_order* (little, big), *item_order* (txy, xyt), *header_layout*.
*item_order* cannot be edited; mount with *-o item_order=* to correct a guess.

*header_layout* is _hex_, or a word each for time, background and target:

_int32_
	A 4-byte integer.

_until:HEX_
	Text, ended by these bytes.

_length1_, _length2_, _length4_
	Text behind a length of that many bytes. With _z_ added, the text ends in a
	NUL, which the length counts.

_fixed:WIDTH_
	Text, padded with NULs.

Optional, in hex: *header_prefix* and *header_suffix*, other bytes around the three
fields; *background_padding*, leftovers at the end of a fixed-width name. And
*time_spelling* and *target_spelling*, for leading zeros.

# LIMITS

_doc/savefs/docs/limits.md_ gives the limits on sizes and counts.

# SEE ALSO

*savefs*(1)
