#pragma once

#include "grader/report/page.hpp"
#include "grader/study/study.hpp"

// What `pmpp watch` shows on a key, and the other commands on request.
namespace pmpp::cli {

/// Checks the `index`th of `count` targets, with a line on the terminal that says so meanwhile.
/// One that is checked alone becomes the current exercise, if it `may_move` the student.
Result check_visibly(study::Study& study, const study::Target& target, const CheckOptions& options,
                     std::size_t index = 0, std::size_t count = 1, bool may_move = true);

std::vector<const Exercise*> exercises_of(const Course& course, int chapter);
/// Those that the names stand for; with no name, all.
std::vector<const Exercise*> chosen_or_all(const Course& course,
                                           const std::vector<std::string>& names);

/// "[#####.....] 12 of 109 passed"
void put_tally(Page& page, study::Study& study, const std::vector<const Exercise*>& exercises);
/// "120x", or "120x (estimated)"
std::string speedup_text(const study::Speedup& speedup);

/// Its title, its state, the start of its lesson and the file to edit.
void print_introduction(Page& page, study::Study& study, const Exercise& exercise);
void print_lesson(Page& page, const study::Study& study, const Exercise& exercise);
void print_chapter_page(Page& page, const Course& course, const Chapter& chapter);
/// The exercises by chapter, each with its state.
void print_list(Page& page, study::Study& study, const std::vector<const Exercise*>& exercises);
/// The hints given so far and one more, or else all of them.
void print_hints(Page& page, study::Study& study, const Exercise& exercise, bool all);
/// For when no exercise is left to do on this machine.
void print_end(Page& page, study::Study& study);

}  // namespace pmpp::cli
