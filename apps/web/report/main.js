// The page draws either sort of results.json.
import { results, studyResults } from "#web/report/results.js";
import { addSweep } from "#web/report/sweep.js";
import { addStudy } from "#web/study/study.js";

if (studyResults) addStudy(studyResults);
else addSweep(results);
