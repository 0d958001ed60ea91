import { expect, test } from '@playwright/test';
import { allAs } from '../../../web/src/data/columns';
import { readTable, type Reading } from '../../../web/src/data/table';
import { proposeRoles } from '../../../web/src/pages/fit-counts/columns';

/** The columns that a page would take, by name. */
function read(text: string, reading?: Reading) {
  const table = readTable(text, reading);
  const roles = allAs(table, 'taken');
  return Object.fromEntries(table.columns.filter((_, at) => roles[at]).map(({ name, values }) => [name, [...values]]));
}

const numbersIn = (text: string, reading?: Reading) => Object.values(read(text, reading));

/** Whether the visitor must answer a question first. */
function asks(text: string) {
  const { commas, columns } = readTable(text);
  return commas !== undefined || columns.some(({ unsure }) => unsure);
}

const SAME_TABLE = {
  'nothing unusual': 'n,x\n0,1.5\n3,1234.25\n2,-4\n',
  CRLF: 'n,x\r\n0,1.5\r\n3,1234.25\r\n2,-4',
  'quotes and thousands': '"n","x"\n"0","1.5"\n"3","1,234.25"\n"2","-4"\n',
  'semicolons and decimal commas': 'n;x\n0;1,5\n3;1.234,25\n2;-4\n',
  'quoted decimal commas': 'n,x\n0,"1,5"\n3,"1234,25"\n2,-4\n',
  'tabs and padding': 'n\t x \n 0\t1.5\n3\t1.23425E+03\n2\t−4\n',
  'a separator line': 'sep=;\nn;x\n0;1,5\n3;1 234,25\n2;-4\n',
  'a title, empty rows and columns': ',Visits,,\n,,,\n,n,x,\n,0,1.5,\n,,,\n,3,1234.25,\n,2,-4,\n',
  'a total and a note': 'n,x,who\n0,1.5,A\n3,1234.25,B\n2,-4,C\n5,1231.75,Total\nSource: a survey,,\n',
  'a row of units': 'n,x\n,kg\n0,1.5\n3,1234.25\n2,-4\n',
  'full-width digits': 'n,x\n０,１.５\n3,1234.25\n2,-4\n',
  'a repeated header': 'n,x\n0,1.5\nn,x\n3,1234.25\n2,-4\n',
  currency: 'n;x\n0;1,50 €\n3;1.234,25 €\n2;-4,00 €\n',
  'labels that sound like totals': 'who,n,x\nTotal,0,1.5\nAverage,3,1234.25\nSum,2,-4\n',
  'a column of dates': 'day;n;x\n01.02.2024;0;1,5\n02.02.2024;3;1234,25\n03.02.2024;2;-4\n',
  'a column in the other format': 'v;n;x\n1,5a;0;1.5\n2,5;3;1234.25\nb;2;-4\n',
  'other separators in its text': 'n,tags,ids,x\n0,a|b,"1;2;3",1.5\n3,c|d,"4;5;6",1234.25\n2,e|f,"7;8;9",-4\n',
  'pandas’ row numbers': ',n,x\n0,0,1.5\n1,3,1234.25\n2,2,-4\n',
  'a shuffled index': ',n,x\n39,0,1.5\n41,3,1234.25\n7,2,-4\n',
  'an index that pandas read back': 'Unnamed: 0,n,x\n39,0,1.5\n41,3,1234.25\n7,2,-4\n',
  'an index between bars': '| | n | x |\n|---|---|---|\n| 39 | 0 | 1.5 |\n| 41 | 3 | 1234.25 |\n| 7 | 2 | -4 |\n',
  'dates as numbers': 'day,n,x\n20240130,0,1.5\n20240131,3,1234.25\n20240201,2,-4\n',
  'R’s row names and tabs': '"n"\t"x"\n"1"\t0\t1.5\n"2"\t3\t1234.25\n"3"\t2\t-4\n',
  'R’s row names and commas': '"n","x"\n"17",0,1.5\n"4",3,1234.25\n"9",2,-4\n',
  'R’s row names in words': 'n;x\nOslo;0;1,5\nRome;3;1234,25\nBern;2;-4\n',
  'a comma after each row': 'n,x\n0,1.5,\n3,1234.25,\n2,-4,\n',
  'NumPy’s header': '# n x\n0.0e+00 1.5e+00\n3.0e+00 1.23425e+03\n2.0e+00 -4.0e+00\n',
  'a column named #': '# n x\na 0 1.5\nb 3 1234.25\nc 2 -4\n',
  'Markdown’s short rule': '| n | x |\n|:-:|--:|\n| 0 | 1.5 |\n| 3 | 1234.25 |\n| 2 | -4 |\n',
  'a stray quote between tabs': 'who\tn\tx\n"Big" shop\t0\t1.5\nb\t3\t1234.25\nc\t2\t-4\n',
  'an open quote between tabs': 'who\tn\tx\na\t0\t1.5\n"b\t3\t1234.25\nc\t2\t-4\n',
  'inches between tabs': 'size\tn\tx\n5"\t0\t1.5\nb\t3\t1234.25\n7"\t2\t-4\n',
  'pandas’ printing': '   n        x\n0  0     1.50\n1  3  1234.25\n2  2    -4.00\n',
  'Markdown’s bars': '| n | x |\n|---|---|\n| 0 | 1.5 |\n| 3 | 1234.25 |\n| 2 | -4 |\n',
};

for (const [form, text] of Object.entries(SAME_TABLE)) {
  test(`a table with ${form}`, () => {
    expect(read(text)).toEqual({ n: [0, 3, 2], x: [1.5, 1234.25, -4] });
    expect(asks(text)).toBe(false);
  });
}

test('the fit proposes neither an index nor dates', () => {
  const table = readTable(',day,n,x\n39,20240130,5,1.5\n41,20240131,8,0.5\n2,20240201,6,4\n');
  expect(proposeRoles(table)).toEqual([undefined, undefined, 'counts', 'predictor']);
});

test('bare numbers are read however they are separated', () => {
  const spellings = [
    '1.5\t2\r\n-3\t4000\r\n',
    '1,5\t2\n−3\t4000',
    '1.5,2\n\n-3,4000\n',
    '1.5, 2,\n-3, 4000,',
    '1.5,2\n-3,"4,000"',
    '1,5;2\n;\n-3;4.000,0',
    '  1.5   2\n -3  4000',
    ',0,1\n0,1.5,2\n1,-3,4000\n',
    'Results, March 2024\n\n"col 1";"col 2"\n"1,5";"2"\n"-3";"4000"',
  ];
  for (const text of spellings) expect(numbersIn(text).flat(), text).toEqual([1.5, -3, 2, 4000]);
  expect(numbersIn('nan NaN inf -inf +Infinity True').flat()).toEqual([NaN, NaN, Infinity, -Infinity, Infinity, 1]);
});

test('missing values, booleans, text, and names that are absent or numbers', () => {
  const text = 'n,ok,city\n1,TRUE,Oslo\n#N/A,FALSE,Rome\n4,true,Bern\n';
  expect(read(text)).toEqual({ n: [1, NaN, 4], ok: [1, 0, 1] });
  expect(readTable(text).columns[2].odd).toBe('row 2 holds “Oslo”, which is not a number');
  expect(read('1,2,3\n4,5,6\n')).toEqual({ 'column 1': [1, 4], 'column 2': [2, 5], 'column 3': [3, 6] });
  expect(read('n,2024\n1,2\n3,4\n')).toEqual({ n: [1, 3], 2024: [2, 4] });
});

test('one cell over two columns is R’s name only if the rows are numbered', () => {
  expect(read('"n"\n"1"\t5\n"2"\t3\n')).toEqual({ n: [5, 3] });
  expect(numbersIn('Visits\n7\t5\n2\t3\n').flat()).toEqual([7, 2, 5, 3]);
});

test('a blank cell keeps its place, wherever it is', () => {
  expect(numbersIn('3\r\n\r\n5\r\n8\r\n')).toEqual([[3, NaN, 5, 8]]);
  expect(numbersIn('\r\n3\r\n5\r\n8\r\n')).toEqual([[NaN, 3, 5, 8]]);
  expect(read('n\n\n3\n5\n')).toEqual({ n: [NaN, 3, 5] });
  expect(numbersIn('\t3\t\t5').flat()).toEqual([NaN, 3, NaN, 5]);
});

test('what can be read in two ways is asked, and the answer is followed', () => {
  const thousands = 'n;pop\n1;4.423\n2;980\n';
  for (const text of [thousands, '1,234\t5', '1,5\n2,5', '1,234\n5,678']) expect(asks(text), text).toBe(true);
  expect(read(thousands, { format: 'comma' }).pop).toEqual([4423, 980]);
  expect(read(thousands, { formats: { 1: 'point' } }).pop).toEqual([4.423, 980]);
  expect(numbersIn('1,5\n2,5', { separator: 'comma' }).flat()).toEqual([1, 2, 5, 5]);
  expect(numbersIn('1,5\n2,5', { separator: 'none' })).toEqual([[1.5, 2.5]]);
  expect(numbersIn('1,234\n5,678,000.5', { separator: 'none' })).toEqual([[1234, 5678000.5]]);
});

test('a last row that is a sum is pointed out, and left out unless that may be chance', () => {
  const long = readTable('n\n3\n1\n4\n1\n5\n9\n2\n6\n31\n');
  expect([long.summary.number, long.used.length]).toEqual([10, 8]);
  const rare = readTable(`n,x\n1,0.5\n1,0.7\n${'0,0.25\n'.repeat(20)}2,0.1\n`);
  expect([rare.summary.number, rare.used.length]).toEqual([24, 23]);
  const short = readTable('a,b,c\n1,2,7\n2,1,3\n1,2,9\n4,5,1\n');
  expect([short.summary.number, short.used.length]).toEqual([5, 4]);
});

test.describe('a last row under twelve others', () => {
  // The sums are 80, 181.7 and 62,112, so the means are 6.666…, 15.141666… and 5,176.
  const visits = [10, 7, 6, 10, 15, 3, 1, 11, 4, 6, 2, 5];
  const temp = [14.9, 9.1, 11.5, 17.7, 24.8, 22.1, 21.9, 18.4, 10.9, 15.7, 9.2, 5.5];
  const income = [7668, 3313, 4560, 6833, 4659, 8251, 8172, 6232, 4774, 2259, 1829, 3562];
  const above = visits.map((count, at) => `${count};${temp[at]};${income[at]}`).join('\n');
  const fates = {
    '80;15.1;5176': ['sum or mean', 12],
    '6.666666666666667;15.141666666666666;5176': ['mean', 12],
    '6.67;15.14;5176': ['mean', 12],
    '7;15;5176': ['mean', 12],
    '6.67e+00;1.51e+01;5.18e+03': ['mean', 12],
    '80;3.3;1000': ['sum', 13],
    '2;3.3;5176': ['mean', 13],
    '2;15.14;5176': ['mean', 13],
    '7;15;1000': [undefined, 13],
    '7;3.3;1000': [undefined, 13],
  };
  for (const [last, fate] of Object.entries(fates)) {
    test(last, () => {
      for (const mark of '.,') {
        const { summary, used } = readTable(`visits;temp;income\n${above}\n${last}`.replaceAll('.', mark));
        expect([summary?.kind, used.length]).toEqual(fate);
      }
    });
  }
});

test('a row of usual values is no mean, even where it is the mean rounded', () => {
  const table = readTable(`a,b,c,d,e\n${'0,0,0,0,1\n'.repeat(999)}400,400,400,400,1\n0,0,0,0,1\n`);
  expect([table.summary, table.used.length]).toEqual([undefined, 1001]);
});

test('what cannot be read is refused, with its place', () => {
  expect(() => readTable('n,x\n1,2\n1,2,5\n3,4\n')).toThrow('Row 3 has 3 cells');
  expect(() => readTable('n,x\n1,"2\n3,4\n')).toThrow('Row 2: Quoted field unterminated');
  expect(() => readTable('n,x\n')).toThrow('no numbers');
  expect(() => readTable('    n    x\n0   1  2.5\n..  ...  ...\n99  3  4.5')).toThrow('cut short');
});
