import { parse, render, type ParseOptions } from 'sugar-high/core';
import * as cpp from 'sugar-high/lang/cpp';
import * as javascript from 'sugar-high/lang/javascript';
import * as python from 'sugar-high/lang/python';
import type { Language } from './literals';

// The library types its JavaScript grammar's callbacks more narrowly than its parser's.
const GRAMMARS = { javascript: javascript as ParseOptions, cpp, python };

/** `code` as HTML, escaped and coloured. */
export const highlight = (code: string, language: Language): string => render(parse(code, GRAMMARS[language]));
