:- module(account, [account/4]).

/** <module> A mapping between two drawings, told in parts

A drawing is a list of part(Id, Traits, Sections), where Traits are Family-Word pairs and each section is
section(Id, Entities). A mapping is a list of pair(BaseEntity, TargetEntity, Likeness), with Likeness from 0 to 1.
*/

:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).

% SME goes on pairing while two fragments share any fact at all, so its last pairs are leftovers and show nothing.
close_likeness(0.5).

% A section is matched if at least this share of its entities are in close pairs.
matched_share(0.34).

%!  account(+Base:list, +Target:list, +Mapping:list, -Findings:list) is semidet.
%
%   Fails unless Mapping is one-to-one. Each finding is one of these:
%
%     - corresponds(BaseParts, TargetParts, Shared, Pairs). The first part of each list is the other's best
%       match. Shared are their common traits, and Pairs are the close pairs that bear it out.
%     - missing(Part, Sections, Entities): what the base has and the target lacks, and so a candidate inference.
%       Entities are those in no close pair.
%     - extra(Part, Sections, Entities): the same from the target's side.

account(Base, Target, Mapping, Findings) :-
    one_to_one(Mapping),
    close_likeness(Least),
    findall(From-To, ( member(pair(From, To, Likeness), Mapping), Likeness >= Least ), Close),
    pairs_keys_values(Close, Froms, Tos),
    links(Base, Target, Close, Links),
    findall(Finding,
            (   correspondence(side(Base, Froms), side(Target, Tos), Links, Finding)
            ;   unmatched(missing, side(Base, Froms), Finding)
            ;   unmatched(extra, side(Target, Tos), Finding)
            ),
            Findings).

one_to_one(Mapping) :-
    forall(member(Side, [1, 2]), ( maplist(arg(Side), Mapping, Entities), is_set(Entities) )).

% Matched and unmatched sections

unmatched(Name, side(Parts, Paired), Finding) :-
    member(part(Part, _, Sections), Parts),
    include(is_unmatched(Paired), Sections, Unmatched),
    Unmatched \== [],
    maplist(arg(1), Unmatched, Ids),
    findall(Entity, ( lies_on(Entity, Unmatched), \+ memberchk(Entity, Paired) ), Alone),
    Finding =.. [Name, Part, Ids, Alone].

% A section too small to hold an entity took no part in the match, and is neither.
is_unmatched(Paired, Section) :-
    Section = section(_, [_|_]),
    \+ is_matched(Paired, Section).

is_matched(Paired, section(_, Entities)) :-
    intersection(Entities, Paired, Close),
    length(Close, Count),
    length(Entities, All),
    matched_share(Share),
    Count >= max(1, Share * All).

lies_on(Entity, Sections) :-
    member(section(_, Entities), Sections),
    member(Entity, Entities).

matched_part(side(Parts, Paired), Part) :-
    member(part(Part, _, Sections), Parts),
    once(( member(Section, Sections), is_matched(Paired, Section) )).

% Corresponding parts

% Links holds link(Count, BasePart, TargetPart, Pairs) for each two parts that close pairs join, strongest first.
links(Base, Target, Close, Links) :-
    maplist(owners, [Base, Target], [BaseOwners, TargetOwners]),
    findall(Left/Right-(From-To),
            ( member(From-To, Close), memberchk(From-Left, BaseOwners), memberchk(To-Right, TargetOwners) ),
            Keyed),
    keysort(Keyed, Sorted),
    group_pairs_by_key(Sorted, Groups),
    findall(link(Count, Left, Right, Pairs), ( member(Left/Right-Pairs, Groups), length(Pairs, Count) ), Unsorted),
    sort(1, @>=, Unsorted, Links).

owners(Parts, Owners) :-
    findall(Entity-Part, ( member(part(Part, _, Sections), Parts), lies_on(Entity, Sections) ), Owners).

% Two people seldom cut a shape into the same strokes. So each part follows its strongest link, and all the parts that
% arrive at one pair of each other's best matches correspond as a group.
correspondence(Base, Target, AllLinks, corresponds([Left|Lefts], [Right|Rights], Shared, Pairs)) :-
    include(joins_matched_parts(Base, Target), AllLinks, Links),
    member(link(_, Left, Right, _), Links),
    best_match(Links, base(Left), target(Right)),
    best_match(Links, target(Right), base(Left)),
    findall(Part, ( matched_part(Base, Part), Part \== Left, leads_to(Links, base(Part), Left) ), Lefts),
    findall(Part, ( matched_part(Target, Part), Part \== Right, leads_to(Links, target(Part), Left) ), Rights),
    traits(Base, Left, LeftTraits),
    traits(Target, Right, RightTraits),
    intersection(LeftTraits, RightTraits, Shared),
    findall(Pair,
            ( member(link(_, From, To, Joined), Links),
              memberchk(From, [Left|Lefts]),
              memberchk(To, [Right|Rights]),
              member(Pair, Joined)
            ),
            Pairs).

joins_matched_parts(Base, Target, link(_, Left, Right, _)) :-
    matched_part(Base, Left),
    matched_part(Target, Right).

best_match(Links, base(Left), Match) :-
    memberchk(link(_, Left, Right, _), Links),
    Match = target(Right).
best_match(Links, target(Right), Match) :-
    memberchk(link(_, Left, Right, _), Links),
    Match = base(Left).

% Each step takes a link that is no later in Links, so the walk ends.
leads_to(Links, Part, Anchor) :-
    best_match(Links, Part, Next),
    (   best_match(Links, Next, Part)
    ->  memberchk(base(Anchor), [Part, Next])
    ;   leads_to(Links, Next, Anchor)
    ).

traits(side(Parts, _), Part, Traits) :-
    memberchk(part(Part, Traits, _), Parts).
