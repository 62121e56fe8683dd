:- module(server, [serve/2]).

/** <module> The worker's loop

Each request is one term. Each reply is one line of JSON, in which a compound term is a list headed by its name.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(lists)).
:- use_module(alignment).
:- use_module(consistency).
:- use_module(rule_files).
:- autoload(account, [account/4]).
:- autoload(completion, [completed/2]).
:- autoload(explanation, [explanation/3]).
:- autoload(inference, [inferences/3]).
:- autoload(prover, [load_facts/1, load_links/1, load_rules/1]).
:- autoload(questions, [answers/5, read_clauses/2]).
:- autoload(scoring, [mapping_score/2]).

%!  serve(+Requests:stream, +Replies:stream) is det.
%
%   Answer until the requests end.

serve(Requests, Replies) :-
    repeat,
    read_term(Requests, Request, []),
    (   Request == end_of_file
    ->  !
    ;   (   catch(answer(Request, Answer), Error, true)
        ->  ( var(Error) -> Reply = ok(Answer) ; failure(Error, Reply) )
        ;   Reply = error(failed)
        ),
        write_json(Reply, Replies),
        nl(Replies),
        flush_output(Replies),
        fail
    ).

failure(refused(Line, Reason), refused(Line, Reason)) :-
    !.
failure(error(Formal, _), error(Name)) :-
    !,
    functor(Formal, Name, _).
failure(Name, error(Name)) :-
    atom(Name),
    !.
failure(_, error(exception)).

answer(load(Rules, Text, DefaultText), Factor) :-
    Rules = rules(Module, _),
    load_rule_text(Module, Text, DefaultText),
    trickle_factor(Rules, Factor).
answer(shapes(Rules, Shapes), []) :-
    forall(member(Number-Shape, Shapes), add_shape(Rules, Number, Shape)).
answer(verdicts(Rules, Bases, Targets), Verdicts) :-
    numbered(Bases, Rules, BaseShapes),
    numbered(Targets, Rules, TargetShapes),
    findall([Base, Target, Verdict],
            ( member(Base-BaseShape, BaseShapes),
              member(Target-TargetShape, TargetShapes),
              verdict(Rules, BaseShape, TargetShape, Verdict)
            ),
            Verdicts).
answer(own_verdicts(Rules, Numbers), Verdicts) :-
    numbered(Numbers, Rules, Shapes),
    findall([Number, Number, Verdict],
            ( member(Number-Shape, Shapes), verdict(Rules, Shape, Shape, Verdict) ),
            Verdicts).
answer(crosses(Rules, Numbers), Answer) :-
    maplist(shape(Rules), Numbers, Shapes),
    ( crosses(Rules, Shapes) -> Answer = 1 ; Answer = 0 ).
answer(violations(Rules, Mappings), Reasons) :-
    findall(Reason, ( member(Mapping, Mappings), violation(Rules, Mapping, Reason) ), Reasons).
answer(complete(Analogy), Pairs) :-
    completed(Analogy, Pairs).
answer(score(Analogy), Score) :-
    mapping_score(Analogy, Score).
answer(inferences(Direction, Analogy), Inferences) :-
    inferences(Direction, Analogy, Inferences).
answer(explain(Analogy, Question), Proof) :-
    explanation(Analogy, Question, Proof).
answer(account(Base, Target, Mapping), Findings) :-
    account(Base, Target, Mapping, Findings).
answer(facts(Facts), []) :-
    load_facts(Facts).
answer(rules(Rules, Links), []) :-
    load_rules(Rules),
    load_links(Links).
answer(question(Variables, Goal, Context, Options), Reply) :-
    answers(Variables, Goal, Context, Options, Reply).
answer(clauses(Text), Clauses) :-
    read_clauses(Text, Clauses).

numbered([], _, []).
numbered([Number|Numbers], Rules, [Number-Shape|Shapes]) :-
    shape(Rules, Number, Shape),
    numbered(Numbers, Rules, Shapes).

write_json(Term, Out) :-
    (   number(Term)
    ->  write(Out, Term)
    ;   is_list(Term)
    ->  put_char(Out, '['), write_elements(Term, Out), put_char(Out, ']')
    ;   compound(Term)
    ->  Term =.. Parts, write_json(Parts, Out)
    ;   atom_codes(Term, Codes),
        put_char(Out, '"'), write_codes(Codes, Out), put_char(Out, '"')
    ).

write_elements([], _).
write_elements([First|Rest], Out) :-
    write_json(First, Out),
    ( Rest == [] -> true ; put_char(Out, ','), write_elements(Rest, Out) ).

write_codes([], _).
write_codes([Code|Codes], Out) :-
    (   Code >= 0'\s, Code =\= 0'", Code =\= 0'\\
    ->  put_code(Out, Code)
    ;   High is Code >> 4, Low is Code /\ 15,
        format(Out, '\\u00~16r~16r', [High, Low])
    ),
    write_codes(Codes, Out).
