:- module(account, [account/4]).

/** <module> A mapping between two drawings, told in parts

A drawing is a list of part(Id, Traits, Sections, Touching), where Traits are Family-Word pairs, each section is
section(Id, Entities), and Touching lists the parts that it touches.
A mapping is a list of pair(BaseEntity, TargetEntity, Likeness), with Likeness from 0 to 1.
*/

:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).

% SME goes on pairing while two fragments share any fact at all, so its last pairs are leftovers. From this likeness up,
% most pairs agree in place and direction.
close_likeness(0.6).

% A section is matched if at least this share of its entities are in close pairs.
matched_share(0.4).

% Two parts are linked if close pairs join at least this share of the entities of the smaller.
linked_share(0.25).

%!  account(+Base:list, +Target:list, +Mapping:list, -Findings:list) is semidet.
%
%   Fails unless Mapping is one-to-one. Each finding is one of these:
%
%     - corresponds(BaseParts, TargetParts, Shared, Make, Pairs). The first part of each list is the other's best
%       match, and Shared are their common traits. Make is `unlike` if one side has more loops or filled shapes than
%       the other, and else `alike`. Pairs are the close pairs that bear it out.
%     - missing(Sections, Entities): what the base has and the target lacks, and so a candidate inference. Entities are
%       those on the Sections that are in no close pair.
%     - extra(Sections, Entities): the same from the target's side.

account(BaseParts, TargetParts, Mapping, Findings) :-
    one_to_one(Mapping),
    close_likeness(Least),
    findall(From-To, ( member(pair(From, To, Likeness), Mapping), Likeness >= Least ), Close),
    pairs_keys_values(Close, Froms, Tos),
    Base = side(BaseParts, Froms),
    Target = side(TargetParts, Tos),
    links(BaseParts, TargetParts, Close, AllLinks),
    include(is_firm(Base, Target), AllLinks, Firm),
    exclude(is_displaced(Base, Target, Firm), Firm, Links),
    maplist(arg(2), Links, Lefts),
    maplist(arg(3), Links, Rights),
    findall(Finding,
            (   correspondence(Base, Target, Links, Finding)
            ;   unmatched(missing, Base, Lefts, Finding)
            ;   unmatched(extra, Target, Rights, Finding)
            ),
            Findings).

one_to_one(Mapping) :-
    forall(member(Side, [1, 2]), ( maplist(arg(Side), Mapping, Entities), is_set(Entities) )).

% Matched and unmatched sections

% A part too small to hold an entity had no say in the match, and is neither matched nor unmatched.
unmatched(Name, side(Parts, Paired), Linked, Finding) :-
    member(part(Part, _, Sections, _), Parts),
    ( memberchk(Part, Linked) -> include(is_unmatched(Paired), Sections, Unmatched) ; Unmatched = Sections ),
    once(lies_on(_, Unmatched)),
    maplist(arg(1), Unmatched, Ids),
    findall(Entity, ( lies_on(Entity, Unmatched), \+ memberchk(Entity, Paired) ), Alone),
    Finding =.. [Name, Ids, Alone].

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
    member(part(Part, _, Sections, _), Parts),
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
    findall(Entity-Part, ( member(part(Part, _, Sections, _), Parts), lies_on(Entity, Sections) ), Owners).

% Two people seldom cut a shape into the same strokes. So each part follows its strongest link, and all the parts that
% arrive at one pair of each other's best matches correspond as a group.
correspondence(Base, Target, Links, corresponds([Left|Lefts], [Right|Rights], Shared, Make, Pairs)) :-
    member(link(_, Left, Right, _), Links),
    best_match(Links, base(Left), target(Right)),
    best_match(Links, target(Right), base(Left)),
    findall(Part, ( matched_part(Base, Part), Part \== Left, leads_to(Links, base(Part), Left) ), Lefts),
    findall(Part, ( matched_part(Target, Part), Part \== Right, leads_to(Links, target(Part), Left) ), Rights),
    traits(Base, Left, LeftTraits),
    traits(Target, Right, RightTraits),
    intersection(LeftTraits, RightTraits, Shared),
    ( areas(Base, [Left|Lefts], Areas), areas(Target, [Right|Rights], Areas) -> Make = alike ; Make = unlike ),
    findall(Pair,
            ( member(link(_, From, To, Joined), Links),
              memberchk(From, [Left|Lefts]),
              memberchk(To, [Right|Rights]),
              member(Pair, Joined)
            ),
            Pairs).

is_firm(Base, Target, link(Count, Left, Right, _)) :-
    matched_part(Base, Left),
    matched_part(Target, Right),
    size(Base, Left, LeftSize),
    size(Target, Right, RightSize),
    linked_share(Share),
    Count >= Share * min(LeftSize, RightSize).

% The bottom bar of an E is like the middle bar of an F, but that one is taken by the E's own middle bar.
is_displaced(Base, Target, Links, link(Count, Left, Right, _)) :-
    member(link(Stronger, OtherLeft, OtherRight, _), Links),
    Stronger > Count,
    (   OtherRight == Right, size(Target, Right, Size), \+ touches(Base, Left, OtherLeft)
    ;   OtherLeft == Left, size(Base, Left, Size), \+ touches(Target, Right, OtherRight)
    ),
    2 * Stronger >= Size.

touches(side(Parts, _), Part, Other) :-
    memberchk(part(Part, _, _, Touching), Parts),
    memberchk(Other, Touching).

size(side(Parts, _), Part, Size) :-
    memberchk(part(Part, _, Sections, _), Parts),
    aggregate_all(count, lies_on(_, Sections), Size).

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

areas(Side, Parts, Areas) :-
    findall(Area,
            ( member(Part, Parts), traits(Side, Part, Traits), memberchk(kind-Kind, Traits), area(Kind, Area) ),
            Unsorted),
    msort(Unsorted, Areas).

area('closed loop', hollow).
area('nearly closed loop', hollow).
area(hole, hollow).
area('filled shape', solid).

traits(side(Parts, _), Part, Traits) :-
    memberchk(part(Part, Traits, _, _), Parts).
