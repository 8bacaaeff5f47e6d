savefs(5)

# NAME

savefs - the tree of a savefs mount, and the text of its records

# THE TREE

A game file appears as a directory of the same name. Nothing under _.git_ is a
game. Knockoffaly saves are recognised by content, and Gold Miner maps by _.hmb_:

```
rainy-sunday/game              map7.hmb/map
             squares/01 … 40            items/001 …
             players/1 …                format
             fate/1 …
             format
```

These files are _records_. Reading one gives its text; writing one changes those
bytes of the game file, with the counts, lengths and checksums that depend on
them. Records are numbered from 1 in file order. *savefs help* _GAME_ gives each
key's meaning and range.

_format_ holds all that the other records do not show, so the tree alone gives the
exact bytes. Editing other records never changes it. Writing it converts the file,
as to another *line_ending*, *encoding*, *wrapper* or *byte_order*, and keeps the
values. A text that names all its required keys removes the optional ones that it
leaves out.

Any other name in a game directory is a _scratch file_: ordinary, never saved to
the game, and kept in the state directory. It may be a folder, but not a link.
*savefs check* fails if one holds a record's text, unless it is named as an
editor's backup or temporary. A record's number in another spelling, such as
_squares/7_, is refused with *EINVAL*.

Two read-only names can be opened but are not listed: _.problems_ at the root,
the text of *savefs check .* there; and _.picture.svg_ in each save and map, the
text of *savefs draw*.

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

A shell ignores what *close*(2) returns. So it does not hear of a bad last line
without a newline, a new record that lacks a key, or a full disk. Write through
*tee*(1), or end with *savefs check*.

The game file keeps a draft's last accepted values. A draft that waits on another
record is tried again after each change through the mount, unless the file has
changed outside. *rsync* and *patch* rename their texts, which cannot wait, and so may
need a second run. A draft is an error in *savefs check*; every refusal is also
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

# VIEWS

Each game directory, and each directory in it that is not a list, has an unlisted
folder _.views_. It shows all those records as _all.txt_ and _all.json_, each list
as _LIST.csv_, and a list with *x* and *y* as _LIST.tmx_ and in _picture.svg_. All
but the picture can be saved as records are. Raw _.bin_ files are in no view. Other
names there are scratch files, and a view that is removed comes back at the next
listing.

A record with a new name is added, as is a row or an object with no name or a
repeated one. A record that is left out is removed, but a player only by a line such
as _players/2: removed_. A text without the view's line *savefs-token*, such as one
*echo*, is a list of changes, and removes nothing by leaving it out.

JSON may have comments. Bytes that are no text are shown as _"hex:ff 00"_, and a real
text that starts so has a *'* before it.

CSV may have a title above its header, semicolons or tabs, Windows-1252, and numbers
as spreadsheets write them. Between semicolons, _12,125_ is a fraction, and a number
that could be read in two ways is refused. So is a column that has been emptied; a
*'* in one of its cells clears it. savefs takes one *'* off the start of each cell.
A table that is not all ASCII starts with a byte order mark.

In TMX, fractions of a pixel are rounded. A second layer, a rotation, and anything
else that the game cannot hold are refused.

# GAMES THAT NAME THEIR OWN FIELDS

A list of numbers is one key, and _Pos.2 = 70_ sets one of them. Another list of
plain values has the keys _Tags.1_, _Tags.2_ and so on. An empty list is a key with
no value, and *mkdir* of its name makes room for records. An element that is no
object has the one key *value*. A large array is a raw _.bin_ file.

Keys keep their letter case. An odd one is in quotes, and the second of one name ends
in _~2_. The name of a file has %XX for what cannot stand in it, and a + before a name
such as _12_ or _fields_. A text that could pass for a number is in quotes, and one
that is not UTF-8 is _hex:_ and its bytes. In a list of mixed values, the spelling
tells the type.

An object's last line, *@keys*, has its keys and children in order, with their
types. A text with that line is the whole object, so a key that it leaves out is
removed. _KEY (TYPE) = VALUE_ adds a key or changes its type, and _KEY (removed) =_
removes it.

To add a child, make its file or directory, and then add _NAME:TYPE_ to *@keys*. To
give a record a child, make a directory in its place, with the record as its
_fields_. *rm -r* removes a child, but a list then stays as an empty one.

# SEE ALSO

*savefs*(1)
