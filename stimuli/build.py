"""Build the example files beside this script: python stimuli/build.py"""

import csv
from pathlib import Path

from openpyxl import Workbook
from openpyxl.styles import Font

# A constraining context, a neutral one, the sentence, the expected word and an unexpected one.
CHINESE_ITEMS = """
外面下起了大雨。|已经到了中午。|妹妹出门时带了一把【】就走了。|雨伞|椅子
爷爷很关心每天的新闻。|爷爷每天都起得很早。|他出门买了一份【】就回家了。|报纸|保险
小林病得很重。|小林今天不用上班。|家人把他送到一家【】就离开了。|医院|银行
姐姐从小就喜欢弹琴。|姐姐上个月搬了新家。|父母送给她一架【】作为礼物。|钢琴|模型
宝宝饿得哭了起来。|孩子从外面回来了。|妈妈给他热了一杯【】放在床边。|牛奶|中药
这个单词我不认识。|这个周末我没有事。|我去图书馆借了一本【】带回家。|词典|教材
他想向女朋友求婚。|他想去看一位老朋友。|他特意买了一枚【】放在口袋里。|戒指|硬币
他被人告上了法庭。|他上个月回到了老家。|家里人为他请了一位【】来帮忙。|律师|专家
今天是妹妹的生日。|今天是星期六。|妈妈给她做了一个【】放在桌上。|蛋糕|玩具
我们在城里迷了路。|我们在城里住了两天。|朋友给了我一张【】让我收好。|地图|名单
外面的天气非常冷。|外面有人在敲门。|他穿上一件【】走了出去。|外套|背心
猫一直守在墙角的洞口。|我一直站在院子的门口。|不久跑出来一只【】，很快又不见了。|老鼠|猴子
爸爸下班后常去酒吧。|爸爸下班后回到家里。|他喜欢喝一杯【】再去休息。|啤酒|饮料
孩子发烧一直不退。|孩子最近一直在家。|妈妈请来一位【】和他谈谈。|医生|教授
他每个星期天都去做礼拜。|他每个星期天都出门散步。|他家附近有一座【】，非常漂亮。|教堂|别墅
她把信放进信封里。|她把东西放进包里。|她又买了一张【】才离开。|邮票|彩票
新郎和新娘都很高兴。|他们一家人都很高兴。|他们在海边举行了一场【】招待朋友。|婚礼|聚会
她的头发又长又乱。|她的房间又小又乱。|她找出一把【】放在桌上。|梳子|铲子
孩子们睡觉前不肯关灯。|孩子们都坐在院子里。|奶奶给他们讲了一个【】就走了。|故事|消息
这位画家非常有名。|这位老人非常热情。|他送给我们一幅【】留作纪念。|油画|书法
夏天的屋里又闷又热。|下午的屋里没有别人。|奶奶手里拿着一把【】坐在门口。|扇子|青菜
孩子们都喜欢踢球。|孩子们都放学回家了。|叔叔送给他们一个【】作为礼物。|足球|电脑
她在花园里采花。|她在院子里散步。|她带回来一朵【】放在窗前。|玫瑰|棉花
她在舞台上唱了很多年歌。|她在这个城市住了很多年。|她现在是一名【】，很受欢迎。|歌手|司机
"""
CHINESE_FILLERS = """
春天到了。|河边的柳树都发芽了。
火车晚点了半个小时。|站台上的旅客越来越多。
这家面馆开了二十年。|老板认识每一位常客。
期末考试结束了。|同学们陆续离开了学校。
邻居养了一只小猫。|它每天都在阳台上晒太阳。
公司搬到了城东。|张经理每天要多坐三站地铁。
昨夜下了一场大雪。|院子里的小路全看不见了。
哥哥最近迷上了做菜。|他做的红烧肉味道很不错。
村里新修了一座桥。|孩子们上学方便多了。
会议原定在上午举行。|后来时间改到了下午三点。
表姐在银行工作。|月底是她最忙的时候。
图书馆今天提前关门。|我只好把书带回宿舍看。
山上的苹果熟了。|果农们一大早就忙了起来。
小区门口正在修路。|进出的车辆都得绕行。
爸爸喜欢早起锻炼。|他每天绕着湖跑两圈。
新来的老师很年轻。|大家很快就和她熟悉了。
海边的风很大。|游客们都回旅馆休息了。
这本小说一共有三卷。|我花了一个月才读完。
市场里的蔬菜很新鲜。|阿姨挑了几根黄瓜。
乐队排练了整个下午。|晚上的演出十分顺利。
叔叔刚从南方回来。|他给每个人都带了礼物。
天还没有亮。|早点铺里已经坐满了人。
妹妹正在学画画。|墙上贴满了她的作品。
比赛因为大风推迟了。|运动员们留在室内训练。
"""
# The subordinate clause, the ambiguous noun phrase, the disambiguating verb, and two more regions.
ENGLISH_ITEMS = """
While the tourists watched|the old lighthouse|vanished|behind a bank|of fog.
After the students left|the lecture hall|filled|with parents|and guests.
As the gardener watered|the tall sunflowers|swayed|in the warm|evening wind.
While the editor read|the long manuscript|slid|off the edge|of her desk.
When the sailors attacked|the small harbor|emptied|within a few|short minutes.
As the child painted|the wooden fence|creaked|under the weight|of the snow.
While the farmer plowed|the lower field|flooded|from the broken|drainage pipe.
After the choir sang|the final hymn|echoed|through the empty|stone church.
When the pilot landed|the cargo plane|skidded|across the icy|northern runway.
While the waiter cleaned|the corner table|wobbled|on its one|short leg.
As the twins ate|the birthday cake|melted|in the hot|summer sun.
After the lawyer called|the key witness|changed|her story|once again.
While the mechanic drove|the rusty truck|rattled|along the narrow|dirt road.
When the crowd cheered|the young runner|sprinted|toward the distant|finish line.
As the baker mixed|the sticky dough|spilled|over the side|of the bowl.
While the author wrote|the last chapter|grew|longer than all|the others.
"""
# A singular subject, a preposition, the attractor in the singular, and two regions after the verb.
ATTRACTION_ITEMS = """
The ladder|beside|the shed|slippery|after the storm.
The recipe|for|the cake|missing|from the drawer.
The lamp|above|the desk|flickering|all evening.
The label|on|the jar|faded|beyond recognition.
The road|to|the village|closed|for the winter.
The review|of|the novel|printed|on the back page.
The fence|around|the garden|painted|last spring.
The ticket|for|the concert|lying|under a magazine.
The map|of|the island|drawn|by a sailor.
The gate|behind|the barn|locked|every night.
The letter|from|the lawyer|waiting|at the office.
The bridge|over|the canal|repaired|in a hurry.
The sketch|of|the tower|sold|at an auction.
The schedule|for|the nurse|posted|near the entrance.
The carpet|in|the bedroom|stained|with coffee.
The rumor|about|the singer|spreading|through the town.
The manual|for|the printer|written|in four languages.
The path|along|the river|covered|with wet leaves.
The gift|from|the neighbor|wrapped|in brown paper.
The report|on|the accident|released|on Monday.
The shelf|under|the window|sagging|in the middle.
The invitation|to|the wedding|mailed|far too late.
The entrance|to|the tunnel|blocked|by a truck.
The price|of|the laptop|reduced|before the holidays.
"""
# The sentence; a frequent word and a context that predicts it; a rare word and a context that
# predicts it; and a neutral context.
PREDICTABILITY_ITEMS = """
他买了一张【】就回家了。|地图|小王在城里总是迷路。|邮票|小王明天要给家里寄信。|小王今天下班比较早。
她拿起【】走出了房间。|手机|有人给她打来了电话。|雨伞|窗外忽然下起了大雨。|她已经等了半个小时。
我们在那里看到了一只【】，都很高兴。|小狗|院子里传来汪汪的叫声。|熊猫|四川的竹林里住着国宝。|我们周末去了一趟郊外。
他从小就想当一名【】，家里人都支持。|医生|小李最佩服治病救人的人。|厨师|小李最喜欢下厨房炒菜。|小李是一个有主见的人。
妈妈端来一杯【】放在桌上。|咖啡|爸爸熬夜工作需要提神。|豆浆|早饭的油条已经炸好了。|爸爸正坐在客厅里休息。
他每天都要练习【】，从不间断。|英语|哥哥准备明年去美国留学。|书法|哥哥买了毛笔墨汁和宣纸。|哥哥给自己定了一个计划。
他们坐上【】离开了这里。|飞机|一家人赶到机场办好手续。|轮船|一家人赶到码头准备出海。|一家人很快收拾好了东西。
她特意去了一趟【】，很晚才回来。|银行|姐姐需要取钱办理贷款。|药店|姐姐感冒了想买点儿药。|姐姐今天下午正好有空。
爷爷最喜欢看【】，每周都不落下。|电影|这家影院常放映经典老片。|京剧|这家戏院常有梅派名角登台。|退休以后的日子十分清闲。
他送给女儿一台【】作为礼物。|电脑|女儿想学习编程和上网。|相机|女儿最近迷上了摄影。|女儿下个星期就要毕业了。
村子旁边有一座【】，已经很多年了。|学校|孩子们每天走路去上课。|寺庙|和尚们每天早起敲钟念经。|我的老家在南方的山区。
他请来一位【】帮忙解决问题。|律师|老张被人告上了法庭。|电工|老张家的电线突然短路了。|老张最近遇到了一件难事。
她买了一些【】带给朋友。|水果|店里的苹果和香蕉很新鲜。|月饼|再过两天就是中秋节了。|她路过一家新开的商店。
弟弟最爱踢【】，一玩就是半天。|足球|世界杯的比赛他场场都看。|毽子|奶奶用鸡毛和铜钱做了玩具。|学校下午三点就放学了。
他终于写完了这部【】，心里十分轻松。|小说|这位作家构思了许多人物和情节。|词典|这位学者给几万个词条写了释义。|这位老人已经忙了整整三年。
远处是一片【】，一眼望不到边。|森林|这里到处长着高大的树木。|沼泽|这里的湿地泥泞得让人下陷。|汽车在路上开了整整一天。
她把【】放进了柜子里。|衣服|洗好的衬衫和裤子都晾干了。|茶壶|客人们喝完龙井就告辞了。|她花了一上午打扫房间。
他们一起去参加【】，路上有说有笑。|比赛|两名运动员都想拿到冠军。|庙会|春节期间寺院门前十分热闹。|两个年轻人一大早就出了门。
门口站着一位【】，看上去很年轻。|警察|邻居发现小偷后马上报了案。|护士|病房里的病人该打针换药了。|我听到声音就抬起了头。
他正在学习【】，进步非常快。|音乐|表弟喜欢唱歌和作曲。|围棋|表弟迷上了黑白两色的棋子。|表弟这个暑假没有闲着。
"""


def entries(block: str) -> list[list[str]]:
    return [line.split("|") for line in block.strip().splitlines()]


def chinese_rows() -> list[list[object]]:
    rows: list[list[object]] = [["item", "type", "constraint", "expectancy", "context", "sentence"]]
    for item, (high, low, frame, *words) in enumerate(entries(CHINESE_ITEMS), 1):
        for constraint, context in (("high", high), ("low", low)):
            for expectancy, word in zip(("expected", "unexpected"), words, strict=True):
                sentence = frame.replace("【】", f"【{word}】")
                rows.append([item, "experimental", constraint, expectancy, context, sentence])
    for item, (context, sentence) in enumerate(entries(CHINESE_FILLERS), 101):
        rows.append([item, "filler", None, None, context, sentence])
    return rows


def english_rows() -> list[list[object]]:
    rows: list[list[object]] = [["item", "condition", "sentence"]]
    for item, (clause, noun, verb, *rest) in enumerate(entries(ENGLISH_ITEMS), 1):
        for condition, comma in (("ambiguous", ""), ("comma", ",")):
            rows.append([item, condition, " / ".join([clause + comma, noun, f"[[{verb}]]", *rest])])
    return rows


def attraction_rows() -> list[list[object]]:
    rows: list[list[object]] = [["item", "grammaticality", "attractor", "sentence"]]
    for item, (subject, preposition, noun, *rest) in enumerate(entries(ATTRACTION_ITEMS), 1):
        for grammaticality, verb in (("grammatical", "was"), ("ungrammatical", "were")):
            for number, attractor in (("singular", noun), ("plural", f"{noun}s")):
                regions = [subject, preposition, attractor, f"[[{verb}]]", *rest]
                rows.append([item, grammaticality, number, " / ".join(regions)])
    return rows


def predictability_rows() -> list[list[object]]:
    rows: list[list[object]] = [["item", "预测性", "词频", "context", "sentence"]]
    for item, (frame, *words, neutral) in enumerate(entries(PREDICTABILITY_ITEMS), 1):
        for predictability in ("高预测", "低预测"):
            for frequency, (word, predictive) in (("高频", words[:2]), ("低频", words[2:])):
                context = predictive if predictability == "高预测" else neutral
                sentence = frame.replace("【】", f"【{word}】")
                rows.append([item, predictability, frequency, context, sentence])
    return rows


def save_workbook(path: Path, rows: list[list[object]], widths: list[int]) -> None:
    workbook = Workbook()
    sheet = workbook.active
    sheet.title = "stimuli"
    for row in rows:
        sheet.append(row)
    for cell, width in zip(sheet[1], widths, strict=True):
        cell.font = Font(name="Calibri", size=11, bold=True)
        sheet.column_dimensions[cell.column_letter].width = width
    sheet.freeze_panes = "A2"
    workbook.save(path)


def build(folder: Path) -> None:
    save_workbook(folder / "chinese_2x2.xlsx", chinese_rows(), [7, 14, 12, 13, 32, 44])
    save_workbook(folder / "english_garden_path.xlsx", english_rows(), [7, 12, 90])
    save_workbook(folder / "english_attraction.xlsx", attraction_rows(), [7, 16, 11, 80])
    save_workbook(folder / "chinese_predictability.xlsx", predictability_rows(), [7, 9, 7, 34, 44])
    with (folder / "chinese_2x2.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(chinese_rows())


if __name__ == "__main__":
    build(Path(__file__).parent)
