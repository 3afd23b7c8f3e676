// The entry point. results.json comes from either a study or a sweep.
import { results, studyResults } from "#web/report/results.js";
import { addSweep } from "#web/report/sweep.js";
import { addStudy } from "#web/study/study.js";

if (studyResults) addStudy(studyResults);
else addSweep(results);
