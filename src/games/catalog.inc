// Every study, and every command of a game, in the order in which they are listed. A line names a
// function of the game's namespace.
STUDY(cribbage, map_study)
STUDY(cribbage, census_study)
STUDY(cribbage, random_study)
STUDY(cribbage, survivors_study)
STUDY(cribbage, pouring_study)
COMMAND(cribbage, play_command)
COMMAND(cribbage, rewind_command)
COMMAND(cribbage, solve_command)

STUDY(jenga, random_study)
STUDY(jenga, exact_study)
STUDY(jenga, fairness_study)
STUDY(jenga, physical_study)
COMMAND(jenga, replay_command)

STUDY(take, piles_study)
STUDY(take, fairness_study)
STUDY(take, periods_study)
STUDY(take, census_study)
COMMAND(take, solve_command)
COMMAND(take, play_command)
