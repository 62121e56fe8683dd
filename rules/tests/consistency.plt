:- use_module('../alignment').
:- use_module('../completion').
:- use_module('../consistency').
:- use_module('../inference').
:- use_module('../rule_files').
:- use_module('../scoring').

:- prolog_load_context(directory, Here),
   directory_file_path(Here, '../sets/literal-similarity.pl', File),
   read_file_to_string(File, Text, []),
   load_rule_text(literal, Text, Text),
   forall(member(Number-shape(Name, Kind, Arity, Ordering),
                 [ 1-shape(likes, relation, 2, ordered), 2-shape(meets, relation, 2, commutative),
                   3-shape(mass, function, 1, ordered), 4-shape(charge, function, 1, ordered)
                 ]),
          add_shape(rules(literal, false), Number, shape(Name, Kind, Arity, first_order, Ordering, distinctive, []))).

broken(Mapping, Reason) :-
    violation(rules(literal, false), Mapping, Reason).

% (likes a b) and (mass b), against (likes x y).
analogy(Pairs, analogy(rules(literal, false), Base, Target, Pairs, [])) :-
    Base = items(entity(0), entity(1), expression(2, 1, [0, 1]), expression(3, 3, [1])),
    Target = items(entity(0), entity(1), expression(2, 1, [1, 0])).

:- begin_tests(consistency).

test(parallel_arguments_are_consistent, fail) :-
    broken([entity(0)-entity(0), entity(1)-entity(1), expression(2, 1, [0, 1])-expression(2, 1, [0, 1])], _).
test(crossed_arguments_are_not, Reason == argument_pair_missing(base(2), target(2), base(0), target(1))) :-
    broken([entity(0)-entity(0), entity(1)-entity(1), expression(2, 1, [0, 1])-expression(2, 1, [1, 0])], Reason).
test(unless_the_predicate_commutes, fail) :-
    broken([entity(0)-entity(0), entity(1)-entity(1), expression(2, 2, [0, 1])-expression(2, 2, [1, 0])], _).
test(commutative_arguments_still_need_partners, Reason == arguments_not_paired(base(2), target(2))) :-
    broken([entity(0)-entity(0), expression(2, 2, [0, 1])-expression(2, 2, [1, 0])], Reason).
test(different_relations_do_not_pair, Reason == predicates_differ(base(2), target(2))) :-
    broken([entity(0)-entity(0), entity(1)-entity(1), expression(2, 1, [0, 1])-expression(2, 2, [0, 1])], Reason).
test(an_entity_has_one_partner, Reason == two_partners(target(7), base(0), base(1))) :-
    broken([entity(0)-entity(7), entity(1)-entity(7)], Reason).
test(so_has_a_predicate, Reason == two_partners(predicate(mass), predicate(charge), predicate(mass))) :-
    broken([ entity(0)-entity(0), entity(1)-entity(1),
             expression(2, 3, [0])-expression(2, 3, [0]), expression(3, 3, [1])-expression(3, 4, [1])
           ], Reason).

test(completion_pairs_the_arguments, Pairs == [0-1, 1-0, 2-2]) :-
    analogy([2-2], Analogy),
    completed(Analogy, Pairs).
test(score_trickles_down, true(abs(Score - 0.0085) < 1.0e-12)) :-
    analogy([0-1, 1-0, 2-2], Analogy),
    mapping_score(Analogy, Score).
test(an_unmapped_root_is_projected, Inferences == [[3, [mass, 0]]]) :-
    analogy([0-1, 1-0, 2-2], Analogy),
    inferences(forward, Analogy, Inferences).
test(an_unmapped_entity_becomes_a_skolem, Inferences == [[2, [likes, 1, -2]]]) :-
    analogy([0-1], Analogy),
    inferences(forward, Analogy, Inferences).

:- end_tests(consistency).
